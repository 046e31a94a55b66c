import { ruleWeight } from "../text/cues.ts";
import { termsOf } from "../text/terms.ts";
import type { Audit } from "./auditor.ts";
import { CATEGORIES, type Category } from "./facts.ts";

/** Something that a compaction lost. */
export interface Loss<T> {
  category: Category;
  name: string;
  audit: T;
}

const SHOWN = 5;
const WEIGHTS: Record<Category, number> = {
  pins: 10,
  effects: 5,
  agents: 4,
  todos: 4,
  checks: 3,
  requests: 2,
  files: 1,
};
/** What a loss gives up for each one that is shown of the same session, and of the same category. */
const REPEAT = 1.5;

/** The few losses that a user would mind most, from several sessions and of several kinds. Later ones win a tie. */
export function tellingLosses<T extends Audit & { session_id: string }>(audits: readonly T[]): Loss<T>[] {
  let rest = audits.flatMap((audit) =>
    CATEGORIES.flatMap((category) =>
      audit[category].lost.map((name) => {
        const rule = category === "requests" ? ruleWeight(name, termsOf(name)) : 0;
        return { category, name, audit, weight: WEIGHTS[category] + rule };
      })
    )
  );
  const shown: Loss<T>[] = [];
  while (shown.length < SHOWN && rest.length > 0) {
    const best = rest.reduce((best, loss) => loss.weight >= best.weight ? loss : best);
    shown.push(best);
    rest = rest.filter(({ name }) => name !== best.name);
    for (const loss of rest) {
      loss.weight -= REPEAT *
        (+(loss.category === best.category) + +(loss.audit.session_id === best.audit.session_id));
    }
  }
  return shown;
}
