const MOST_REMEMBERED = 2000;
const LONGEST_KEY = 300;

/** Remembers what is worked out from short texts. A session names the same paths and commands again and again. */
export function memoized<T>(): (key: string, work: () => T) => T {
  const known = new Map<string, T>();
  return (key, work) => {
    if (key.length > LONGEST_KEY) return work();
    if (known.size >= MOST_REMEMBERED) known.clear();
    if (!known.has(key)) known.set(key, work());
    return known.get(key) as T;
  };
}
