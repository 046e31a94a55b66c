import assert from "node:assert/strict";
import { redact } from "../../lib/text/redact.ts";

const SECRET = ["q7Rk2mZp", "9XwB4tLn", "6VcD"].join("");

Deno.test("a secret is redacted however it is labelled", () => {
  const forms = [
    ...[
      "curl -u admin:V x",
      "--password V",
      "--token V",
      "--api-key V",
      "mysql -u root -pV",
      "DB_PASS=V",
      "MYSQL_PWD=V",
    ],
    ...[
      "OPENAI_KEY=V",
      "set aws_secret_access_key V",
      "AWS_SECRET_ACCESS_KEY=/V",
      "password=ab.V",
      'password="ab&V"',
    ],
    ...["token: `V`", "password is `V`", "**API key:** V", "'password' => 'V'", "<password>V</password>"],
    ...["postgres://u:ab/V@h", "https://V@example.com", "Cookie: session=V"],
  ].map((form) => form.replace(/V(?![A-Za-z])/, SECRET));
  assert.deepEqual(
    forms.filter((form) => !form.includes(SECRET) || redact(form).includes(SECRET.slice(8))),
    [],
  );
});

Deno.test("names, code, hashes and ids are left as they are", () => {
  const texts = [
    ...[
      "feature/sk-1234-fix-login-redirect-loop",
      "docs/sk-learn-migration-notes-2024.md",
      "token = getAccessToken()",
    ],
    ...[
      "password: string",
      "max_tokens=100000000",
      "the token expires tomorrow",
      "secret = process.env.SECRET_V2",
    ],
    ...[
      `CACHE_KEY=${"3f9a".repeat(10)}`,
      "session 0442a060-edc3-4307-bddb-11a2951fd1a1",
      "docker run -u 1000:1000 x",
    ],
    ...[
      "http://localhost:3000/@scope/name",
      "ssh://git@example.com/a",
      "the session TestSessionStateV2Migration",
    ],
    ...["reset the password before lunch", "mysql --protocol=tcp -p", "--password-file secrets.txt"],
  ];
  assert.deepEqual(texts.map(redact), texts);
});
