import { sandbox } from "../support/sandbox.ts";
import { testPlatforms } from "./platform_cases.ts";

testPlatforms((command, session) => {
  using box = sandbox();
  return box.out([command, "--transcript", box.write("session.jsonl", session.text())]);
});
