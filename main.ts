import process from "node:process";

// Hooks run on every turn, so they load no argument parser.
async function main(args: string[]): Promise<number> {
  if (args[0] !== "hook" || args.includes("--help") || args.includes("-h")) {
    return (await import("./lib/cli/run.ts")).run(args);
  }
  await (await import("./lib/hooks/run_hook.ts")).runHook(args.slice(1));
  return 0;
}

// An explicit exit, as standard input may never close.
main(process.argv.slice(2)).then((status) => process.exit(status));
