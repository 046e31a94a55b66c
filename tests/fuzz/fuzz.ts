import process from "node:process";
import { seeded } from "../../tools/sessions/random.ts";

const { PREP_COMPACT_FUZZ_SECONDS: SECONDS, PREP_COMPACT_FUZZ_SEED: SEED = "1" } = process.env;

/**
 * Registers a test that runs `cases` seeded cases, or with PREP_COMPACT_FUZZ_SECONDS as many as fit in that
 * time. A failure names the PREP_COMPACT_FUZZ_SEED that runs the failing case first.
 */
export function fuzz(name, { cases }, runCase) {
  Deno.test(name, async () => {
    const [seed, first = "0"] = SEED.split(":");
    const end = Date.now() + SECONDS * 1000;
    let count = 0;
    for (; SECONDS ? Date.now() < end : count < cases; count++) {
      const own = `${seed}:${Number(first) + count}`;
      try {
        await runCase(seeded(own));
      } catch (cause) {
        throw new Error(`failed with PREP_COMPACT_FUZZ_SEED=${own}`, { cause });
      }
    }
    if (SECONDS) console.log(`${count} cases`);
  });
}
