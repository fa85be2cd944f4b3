import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { commandPath, sandbox } from "../support/command.js";
import { feedServer } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { clientOf, PASSWORD } from "../support/server.js";

test("serve prints its link, takes the command's token, and stops cleanly with a stream open", async () => {
  const godwit = sandbox();
  const serve = godwit.start(["serve", "--port", 0]);
  const [, url] = await serve.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/setup#\w{40}\n/);
  const { stdout } = await godwit.run(["user", "token", "owner"]);
  expect(stdout).toMatch(/^[0-9a-f]{40}\n$/);
  const events = await clientOf(url, { authorization: `Bearer ${stdout.trim()}` }).events();
  expect(await events.next("entries")).toEqual({ latestId: 0 });

  const { status, stderr } = await serve.stop();
  expect(status).toBe(0);
  expect(
    stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).msg),
  ).toEqual(["stopped"]);
  expect(await events.next("entries")).toBeUndefined();
});

test("a port in use, or a wrong setting, is one clear line", async () => {
  const { port } = new URL((await feedServer()).origin);
  const godwit = sandbox();
  const line = (pattern) => ({ stdout: "", stderr: expect.stringMatching(new RegExp(`^godwit: .*${pattern}.*\n$`)) });
  expect(await godwit.run(["serve", "--port", port])).toMatchObject({ status: 1, ...line(`${port} .* in use`) });
  expect(await godwit.run(["serve", "--port", 70000])).toMatchObject({ status: 2, ...line("not a port") });
  expect(await godwit.run(["serve"], { env: { GODWIT_HOST: "" } })).toMatchObject({ status: 2, ...line("empty") });
  expect(await godwit.run(["serve"], { env: { GODWIT_TRUST_PROXY: "maybe" } })).toMatchObject({
    status: 2,
    ...line("true or false"),
  });
});

test("users are added, changed, listed and removed", async () => {
  const godwit = sandbox();
  expect(await godwit.json(["user", "add", "ann"])).toMatchObject({
    name: "ann",
    hasPassword: false,
    allowPrivate: false,
  });
  await godwit.json(["user", "add", "bob", "--allow-private"], { input: `\ufeff${PASSWORD}\r\n` });
  await godwit.json(["user", "password", "ann"], { input: " spaces count " });
  const { accounts } = (await testReader({ database: godwit.database })).reader;
  expect(await accounts.byPassword("bob", PASSWORD)).toMatchObject({ allowPrivate: true });
  expect(await accounts.byPassword("ann", " spaces count ")).toMatchObject({ name: "ann" });

  expect((await godwit.json(["user", "edit", "bob", "--no-allow-private"])).allowPrivate).toBe(false);
  expect((await godwit.run(["user", "password", "ann"])).status).toBe(2);
  expect(await godwit.run(["user", "remove", "owner"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("owner"),
  });
  await godwit.json(["user", "remove", "ann"]);
  expect((await godwit.run(["user", "list"])).stdout).toMatch(/^Name.*\nowner +none +allowed\nbob +set +refused\n$/);
});

test("adding a user does not hang on an input that stays open", async () => {
  const child = spawn(process.execPath, [commandPath, "user", "add", "ann"], { env: sandbox().env, timeout: 20_000 });
  expect(await once(child, "exit")).toEqual([0, null]);
});
