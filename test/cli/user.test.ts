import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { testReader } from "../support/reader.js";

test("a new password names the app passwords that go on working, and revokes them if told to", async () => {
  const godwit = sandbox();
  const { accounts } = (await testReader({ database: godwit.database })).reader;
  await accounts.addAppPassword("Phone");
  const reset = (...flags) => godwit.run(["user", "password", "owner", ...flags], { input: "a brand new one" });
  expect((await reset()).stdout).toContain("go on working: Phone.");
  expect((await reset("--revoke-app-passwords")).stdout).toContain("Revoked the app passwords: Phone.");
  expect(await accounts.tokens("app")).toEqual([]);
});
