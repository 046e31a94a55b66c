import { testPlatforms } from "../record/platform_cases.ts";
import { machine } from "./support/machine.ts";

testPlatforms(async (command, session) => {
  using box = machine();
  await box.placeBinary();
  return await box.out([command, "--transcript", box.write("session.jsonl", session.text())]);
});
