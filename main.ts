async function main(args: string[]): Promise<number> {
  // Hooks run on every turn, so they load no argument parser.
  if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
    await (await import("./lib/hooks/run_hook.ts")).runHook(args.slice(1));
    return 0;
  }
  if (args[0] === "crew-member") return (await import("./lib/cli/run_member.ts")).runMember();
  const { run } = await import("./lib/cli/run.ts");
  return args.length > 0 ? run(args) : (await import("./lib/cli/run_bare.ts")).runBare();
}

// An explicit exit, as standard input may never close.
main(process.argv.slice(2)).then((status) => process.exit(status));
