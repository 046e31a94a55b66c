import { gradeOf, RANDOM, WORDS } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";

// `://user:password@`. People leave `@` and `/` unescaped in it, but `:3000/@scope` is a port and a path.
const PASSWORD =
  /:\/\/[^\s:/"'[]{0,128}:(?!\d{2,5}(?:[?#"',]|\/(?:@|[a-z\d._/-]*[@?]|[^@\s]{0,128}\/)))([^\s/"]{1,256}|[^\s@"']{1,128})(?=@[\w[$<{%/])/g;
// `://token@`, `://token:x-oauth-basic@`
const TOKEN = /:\/\/([\w-]{16,200})(?=(?::[\w-]{0,16})?@)/g;
// Go's `user:password@tcp(`, Oracle's `thin:user/password@`
const WITHOUT_SCHEME = /\w:(\S{1,64})(?=@(?:tcp|unix)\()|:(?:thin|oci):\w{1,64}\/([^\s@]{1,64})(?=@)/g;

/** Passwords and tokens before the `@` of an address. */
export function urlPasswords(text: string): Secret[] {
  if (!text.includes("@")) return [];
  const forms = /@tcp|@unix|:thin:|:oci:/.test(text) ? [PASSWORD, TOKEN, WITHOUT_SCHEME] : [PASSWORD, TOKEN];
  return forms.flatMap((form) =>
    matches(form, text).flatMap((match) => {
      const value = match[1] ?? match[2] ?? "";
      const end = match.index + match[0].length;
      return gradeOf(value) < (form === TOKEN ? RANDOM : WORDS)
        ? []
        : [{ start: end - value.length, end, sure: true }];
    })
  );
}
