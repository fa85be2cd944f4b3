import { once } from "node:events";
import { connect, createServer } from "node:net";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, rss } from "../support/feed-server.js";
import { createDatabase, findPostgres, startPostgres } from "../support/postgres.js";
import { engine, testClock, testReader, titles } from "../support/reader.js";
import { clientOf, testServer } from "../support/server.js";

// With a cluster of its own, since it is restarted, and so in one run of the suite only.
const program = engine === "sqlite" && findPostgres();

/** The way to a database, which the test can cut. */
async function relayTo(database) {
  const url = new URL(database);
  const target = Number(url.port);
  const sockets = new Set();
  const relay = createServer((near) => {
    const far = connect(target, "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  url.port = String(relay.address().port);
  function cut() {
    relay.close();
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(cut);
  return { url: url.href, cut, mend: () => once(relay.listen(Number(url.port), "127.0.0.1"), "listening") };
}

describe.skipIf(!program)("PostgreSQL", () => {
  const cluster = { url: "", restart() {} };
  beforeAll(async () => {
    const started = await startPostgres(program);
    Object.assign(cluster, started);
    return started.stop;
  });

  test("while it is away every API answers 503, and then the server goes on, with the poll that was cut", async () => {
    const relay = await relayTo(await createDatabase(cluster.url));
    const { api, reader, stranger, appPassword } = await testServer({
      poll: true,
      readerOptions: { database: relay.url },
    });
    const feeds = await feedServer();
    const asked = new Promise((resolve) => feeds.set("/feed", (_, response) => resolve(response)));
    await reader.addSubscriptions([{ url: feeds.url("/feed") }]);
    const response = await asked;
    relay.cut();
    response.end(rss(["one"]));
    feeds.set("/feed", rss(["one"]));

    const answers = [
      await api.get("feeds"),
      await api.post("entries/marks", { marks: [{ mark: "read", ids: [1] }] }),
      await stranger.get("/reader/api/0/subscription/list", { authorization: `GoogleLogin auth=${appPassword}` }),
      await stranger.post("/fever/?api", "api_key=0", { "content-type": "application/x-www-form-urlencoded" }),
      await stranger.get("/healthz"),
    ];
    expect(answers.map(({ status }) => status)).toEqual([503, 503, 503, 503, 503]);
    expect(answers[0].body.code).toBe("database-unavailable");

    await relay.mend();
    await vi.waitFor(async () => expect(await titles(reader)).toEqual(["one"]), 30_000);
    expect((await api.get("feeds")).body).toMatchObject([{ unread: 1, lastError: null }]);
  });

  test("a crash of it loses no mark that was acknowledged", async () => {
    const { reader, database } = await testReader({
      database: await createDatabase(cluster.url),
      clock: testClock(new Date()),
    });
    const names = Array.from({ length: 200 }, (_, n) => `e${n}`);
    await reader.subscribe((await feedServer()).set("/feed", rss(names)));
    const { password } = await reader.accounts.addAppPassword();
    const [url] = await sandbox()
      .start(["serve", "--port", 0, "--db", database])
      .waitFor(/http:\S+/);
    const api = clientOf(url, { authorization: `Bearer ${password}` });
    const ids = (await reader.entryIds({ limit: 200 })).items;

    const star = async (id) => (await api.post("entries/marks", { marks: [{ mark: "starred", ids: [id] }] })).status;
    const marks = ids.map(star);
    await marks[10];
    cluster.restart();
    const statuses = await Promise.all(marks);
    expect(statuses.filter((status) => status !== 200 && status !== 503)).toEqual([]);
    const starred = (await api.get("entries/ids?starred=true&limit=200")).body.items;
    expect(starred).toEqual(expect.arrayContaining(ids.filter((_, index) => statuses[index] === 200)));
  });

  test("a server that cannot reach it at its start says so and fails, for its supervisor to start it again", async () => {
    const relay = await relayTo(cluster.url);
    relay.cut();
    const { status, stderr } = await sandbox().run(["serve", "--port", 0, "--db", relay.url]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/PostgreSQL database.*ECONNREFUSED/)]);
  });

  test("NUL in a request, which it cannot store, is the request's fault", async () => {
    const { api, stranger } = await testServer({ readerOptions: { database: await createDatabase(cluster.url) } });
    const answers = [
      await api.get("entries?folder=a%00b&query=a%00b"),
      await api.post("queries", { name: "a\0b", query: "a\0b" }),
      await api.post("feeds", { url: "http://127.0.0.1:1/\0" }),
      await stranger.get("/feeds/a%00b.atom"),
      await stranger.get("/push/a%00b"),
    ];
    expect(answers.filter(({ status }) => status >= 500)).toEqual([]);
  });
});
