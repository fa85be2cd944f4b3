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

test("an account at a provider is linked by its subject, and unlinked", async () => {
  const godwit = sandbox();
  const { accounts } = (await testReader({ database: godwit.database })).reader;
  const account = { issuer: "https://id.example/", subject: "u1" };
  await godwit.run(["user", "link", "owner", "u1", "--issuer", "https://id.example"]);
  const { user } = await accounts.signInAs(account);
  expect(user.name).toBe("owner");
  const reset = await godwit.run(["user", "password", "owner"], { input: "a brand new one" });
  expect(reset.stdout).toContain("The linked account u1 still signs in.");
  const { secret } = await accounts.signInAs(account);
  expect((await godwit.run(["user", "unlink", "owner"])).stdout).toContain("Unlinked the account u1");
  expect([await accounts.signInAs(account), await accounts.bySession(secret)]).toEqual([null, null]);
});
