import type { Assignment } from "./assignment_at.ts";

// `read(…`, `list[0]`, `Vec<u8>`, `req.body.x`, `a->b`, `1<<8`, `(a)`, `/x/`
const EXPRESSION = /^[&*!@(]{0,2}[A-Za-z_$][\w$]*(?:!?[(<[]|(?:[?!]?\.|::|->)[A-Za-z_$]\w)|^\d+<<|^[({/]/;
// Digits where code has none: `John.Smith1985`, `Pa55w.rd`, `x7(Lm2pQz7wX`, `W3b.config!`
const LEET = /^[\w.]+\d{4}\W?$|\d[a-z]\.\w\w$|(?:(?<!\d)\d[A-Za-z].*){2}|\d.*!$/;
// `config.password`, `env(`
const CALL_OR_FIELD = /^[a-z_]+(?:\.[A-Za-z_]+)+(?:$|[([])|^[A-Za-z_]+\($/;
// A constant, or a field of its own: `DB_SECRET`, `--secret id=npmrc`
const CONSTANT_OR_FIELD = /^[A-Z]+\d*_\w+(?:$|,)|^[a-z]+=\w/;
// `db_pass`, `hashedPassword2`, `password1`, `AccessToken`
const VARIABLE = /_|.Password|^password\d$|Token|Secret$/;

/** Whether a value is an expression or a variable. `Hunter2024` could be a variable, but is not. */
export function isCode({ sign, value, after, environment }: Assignment): boolean {
  const text = value.text.slice(0, 200);
  if (value.quote) return environment && value.quote === "`" && text.includes(" ");
  // Where a shell takes the text as it is, brackets and dots must look more like code to count.
  if (environment) return CALL_OR_FIELD.test(text);
  if (EXPRESSION.test(text)) return !LEET.test(text);
  if (CONSTANT_OR_FIELD.test(text)) return true;
  if (!/^[&*@]?[A-Za-z_]+\d?$/.test(text) || sign === ":-") return false;
  return /^ ?[,)}]/.test(after) || sign !== "=" && (after.startsWith(";") || VARIABLE.test(text));
}
