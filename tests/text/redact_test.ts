import assert from "node:assert/strict";
import { redact, scrubPin } from "../../lib/text/redact.ts";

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

Deno.test("a pin loses an unmistakable secret, and only that", () => {
  const forms = [
    ...["deploy with ghp_V", "use postgres://app:V@db/shop", "set API_TOKEN=V", "the API key is V"],
    ...["log in with sshpass -p V", "the staging password is V"],
  ];
  assert.deepEqual(
    forms.map((form) => scrubPin(form.replace("V", SECRET))),
    forms.map((form) => form.replace(/(?:ghp_)?V/, "[redacted]")),
  );
  assert.equal(scrubPin("the password is Maple!Leaf88, keep it"), "the password is [redacted], keep it");
});

Deno.test("a pin keeps a value that may be no secret, though other text loses it", () => {
  const pins = [
    "run the tests with POSTGRES_PASSWORD=postgres",
    'the fixtures use password: "letmein"',
    "leave the password to Web3Auth",
    "always send token=staging2",
  ];
  assert.deepEqual(pins.map(scrubPin), pins);
  assert.deepEqual(pins.filter((pin) => redact(pin) === pin), []);
});

Deno.test("a pin on the line after a label is not taken for its value", () => {
  const text = "I forgot what the password is\npin:Use2Spaces!";
  assert.equal(redact(text), text);
});
