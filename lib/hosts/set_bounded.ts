/** Sets a key in a map that forgets its oldest entry past a size, as calls that never got a result would pile up. */
export function setBounded<T>(map: Map<string, T>, [key, value]: [string, T], size = 128): void {
  map.set(key, value);
  if (map.size > size) map.delete(map.keys().next().value ?? "");
}
