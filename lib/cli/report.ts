import { print } from "../sys/stdio.ts";

/** Prints a value as JSON. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Prints one value, for scripts or for people. */
export function report(options: { json?: boolean }, value: unknown, render: () => string): void {
  if (options.json) printJson(value);
  else print(render());
}
