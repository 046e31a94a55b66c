/** The arguments that are neither options nor the values of those that `valued` matches. */
export function operandsOf(args: readonly string[], valued?: RegExp): string[] {
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    if (arg === "--") return [...operands, ...args.slice(at + 1)];
    if (!arg.startsWith("-")) operands.push(arg);
    else if (valued?.test(arg)) at++;
  }
  return operands;
}

/** The value of the first option that a pattern matches, as in `--title x` or `--title=x`. */
export function optionOf(args: readonly string[], option: RegExp): string | undefined {
  for (const [at, arg] of args.entries()) {
    const [name = ""] = arg.split("=", 1);
    if (option.test(name)) return name === arg ? args[at + 1] : arg.slice(name.length + 1);
  }
}

/** Whether a pattern matches one of the arguments. */
export function hasOption(args: readonly string[], option: RegExp): boolean {
  return args.some((arg) => option.test(arg));
}
