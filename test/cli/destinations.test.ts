import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { rss } from "../support/feed-server.js";
import { receiver } from "../support/receiver.js";

test("a destination is added, tested, sent to by hand and by a rule, and removed", async () => {
  const [godwit, hook] = [sandbox(), await receiver()];
  await godwit.json(["add", hook.set("/feed", rss(["one"]))]);
  const added = await godwit.run(["destinations", "add", "hook", hook.address, "--header", "X-Key: k3y"]);
  const [secret] = /whsec_\S+/.exec(added.stdout);
  expect(await godwit.json(["send", 1, "hook"])).toMatchObject({ status: "delivered", entryId: 1 });
  expect(new Webhook(secret).verify(hook.got[0].body, hook.got[0].headers).data.entry.title).toBe("one");

  await godwit.json(["queries", "add", "two", "--send", "hook"]);
  hook.set("/feed", rss(["two", "one"]));
  await godwit.json(["refresh", "--all"]);
  expect(hook.got[1]).toMatchObject({ title: "two", headers: { "x-key": "k3y" } });

  hook.answer = 404;
  const failed = await godwit.run(["destinations", "test", "hook"]);
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining("answered 404 Not Found") });
  const shown = await Promise.all(
    [["destinations"], ["destinations", "deliveries"], ["--json", "destinations", "list"]].map((args) =>
      godwit.run(args),
    ),
  );
  expect(shown[1].stdout).toMatch(/failed +A test from Godwit.*\n.*delivered +two/s);
  expect(JSON.stringify([failed, shown])).not.toMatch(/s3cret|k3y|whsec/);
  expect(await godwit.json(["destinations", "remove", "hook"])).toMatchObject({ name: "hook" });
});

test("secrets come from the lines of standard input, also as Windows writes them", async () => {
  const [godwit, bag] = [sandbox(), await receiver(["/oauth/v2/token", "/api/entries.json"])];
  bag.answer = '{"access_token":"t"}';
  const args = ["destinations", "add", "bag", "-", "--kind", "wallabag", "--login", "ann", "--client-id", "1_a"];
  await godwit.json(args, { input: `\ufeff${bag.origin}\r\npass word\r\nshh\r\n` });
  await godwit.json(["destinations", "test", "bag"]);
  expect(bag.got[0].body).toBe("grant_type=password&client_id=1_a&client_secret=shh&username=ann&password=pass+word");
});
