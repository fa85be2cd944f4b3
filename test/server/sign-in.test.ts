import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { DAY, MINUTE } from "../../src/duration.js";
import { openStore } from "../../src/store/open.js";
import { feedServer, rss } from "../support/feed-server.js";
import { clientOf, cookiesOf, PASSWORD, testServer } from "../support/server.js";

const failed = (status, code) => ({ status, body: { code } });
const tokenOf = ({ setupUrl }) => new URL(setupUrl).hash.slice(1);

test("the first run's link sets the owner's password once, and signs in", async () => {
  const { server, stranger, url } = await testServer();
  const token = tokenOf(server);
  expect(await stranger.get("session")).toMatchObject(failed(401, "setup-needed"));
  expect(await stranger.post("session", { name: "owner", password: "" })).toMatchObject({ status: 401 });
  expect(await stranger.get("feeds", { cookie: `godwit_session=${token}` })).toMatchObject({ status: 401 });
  expect(await stranger.post("setup", { token: "0", password: PASSWORD })).toMatchObject(failed(401, "wrong-token"));
  expect(await stranger.post("setup", { token, password: "short" })).toMatchObject(failed(400, "invalid-argument"));

  const both = await Promise.all([1, 2].map(() => stranger.post("setup", { token, password: PASSWORD })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 401]);
  const browser = clientOf(url, { cookie: cookiesOf(both.find(({ status }) => status === 200)) });
  expect((await browser.get("session")).body).toMatchObject({ user: { name: "owner", owner: true }, origin: url });
  expect(await stranger.get("session")).toMatchObject(failed(401, "unauthorized"));
});

test("the link dies after a day, and once a password is set another way", async () => {
  const { server, clock, stranger, reader } = await testServer();
  clock.advance(DAY);
  expect((await stranger.post("setup", { token: tokenOf(server), password: PASSWORD })).status).toBe(401);
  const token = await reader.accounts.startSetup();
  await reader.accounts.editUser("owner", { password: PASSWORD });
  expect((await stranger.post("setup", { token, password: "another password" })).status).toBe(401);
  expect(await reader.accounts.startSetup()).toBeNull();
});

test("a name and password work as a phone's keyboard types them", async () => {
  const { reader, stranger } = await testServer();
  await reader.accounts.addUser("zoë", { password: "crème brûlée" });
  const answer = await stranger.post("session", {
    name: "Zoë ".normalize("NFD"),
    password: "crème brûlée".normalize("NFD"),
  });
  expect(answer.body.user.name).toBe("zoë");
  await expect(reader.accounts.addUser("ZOË")).rejects.toMatchObject({ code: "conflict" });
  for (const name of ["", "a:b", "a b", "a\0", "-x", "x".repeat(65)]) {
    await expect(reader.accounts.addUser(name)).rejects.toMatchObject({ code: "invalid-argument" });
  }
});

test("cookies are hidden from script and other sites, and Secure over https", async () => {
  const { reader, stranger, url } = await testServer();
  await reader.accounts.editUser("owner", { password: PASSWORD });
  const signIn = (headers) => stranger.post("session", { name: "owner", password: PASSWORD }, headers);
  const [plain] = (await signIn({ "x-forwarded-proto": "https" })).headers.getSetCookie();
  expect(plain).toMatch(/^godwit_session=\w{40}; .*HttpOnly; SameSite=Strict$/);

  const secure = await signIn({ origin: "https://reader.example", "sec-fetch-site": "same-origin" });
  for (const cookie of secure.headers.getSetCookie()) expect(cookie).toMatch(/^__Host-.*; Secure/);
  const browser = clientOf(url, { cookie: cookiesOf(secure) });
  expect((await browser.delete("session")).headers.getSetCookie().at(-1)).toMatch(/^__Host-godwit_session=;/);
  expect((await browser.get("session")).status).toBe(401);
});

test("forwarded headers count only when trusted, and only the proxy's own value", async () => {
  const headers = {
    "x-forwarded-for": "10.0.0.1, 192.0.2.7:4711",
    "x-forwarded-proto": "https",
    "x-forwarded-host": "reader.example",
  };
  const wary = await testServer();
  expect((await wary.api.get("session", headers)).body.origin).toBe(wary.url);
  expect(wary.logged.at(-1).client).toBe("127.0.0.1");
  const trusting = await testServer({ trustProxy: true });
  expect((await trusting.api.get("session", headers)).body.origin).toBe("https://reader.example");
  expect(trusting.logged.at(-1).client).toBe("192.0.2.7");
  const named = await testServer({ trustProxy: true, readerOptions: { publicUrl: "https://feeds.example/" } });
  expect((await named.api.get("session", headers)).body.origin).toBe("https://feeds.example");
  expect(named.server.setupUrl).toMatch(/^https:\/\/feeds\.example\/setup#\w{40}$/);
});

test("a page of another origin can change nothing, nor sign anyone in", async () => {
  const { signIn, api, stranger, url } = await testServer();
  const browser = await signIn();
  const foreign = [
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) {
    expect(await browser.post("import", "<opml/>", headers)).toMatchObject(failed(403, "cross-site"));
    expect(await stranger.post("session", { name: "owner", password: PASSWORD }, headers)).toMatchObject(
      failed(403, "cross-site"),
    );
    expect((await api.post("entries/mark-all-read", {}, headers)).status).toBe(200);
  }
  for (const headers of [{ origin: url }, { "sec-fetch-site": "same-origin" }]) {
    expect((await browser.post("entries/mark-all-read", {}, headers)).status).toBe(200);
  }
});

test("guessing is cut off, but not for a known browser, a session or an app password", async () => {
  const { reader, stranger, api, url } = await testServer();
  await reader.accounts.editUser("owner", { password: PASSWORD });
  const right = { name: "owner", password: PASSWORD };
  const known = clientOf(url, { cookie: cookiesOf(await stranger.post("session", right)) });

  const guesses = await Promise.all(
    Array.from({ length: 14 }, () => stranger.post("session", { ...right, password: "wrong" })),
  );
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
  const refused = guesses.find(({ status }) => status === 429);
  expect(Number(refused.headers.get("retry-after"))).toBeLessThanOrEqual(30);
  expect((await stranger.post("session", right, { cookie: "godwit_device=made.up" })).status).toBe(429);
  expect((await known.post("session", right)).status).toBe(200);
  expect((await known.get("feeds")).status).toBe(200);
  expect((await api.get("feeds")).status).toBe(200);
});

test("sessions can be listed and revoked, and a new password ends the others", async () => {
  const { signIn, api } = await testServer();
  const [desk, phone, tablet] = [await signIn(), await signIn(), await signIn()];
  const sessions = (await desk.get("sessions")).body;
  expect(sessions.map(({ current }) => current)).toEqual([true, false, false]);
  expect((await desk.delete(`sessions/${sessions[1].id}`)).status).toBe(204);
  expect((await phone.get("feeds")).status).toBe(401);

  expect((await desk.put("password", { current: "wrong", password: "a new password" })).status).toBe(403);
  expect((await tablet.get("feeds")).status).toBe(200);
  expect((await desk.put("password", { current: PASSWORD, password: "a new password" })).status).toBe(204);
  const statuses = await Promise.all([desk, tablet, api].map(async (client) => (await client.get("feeds")).status));
  expect(statuses).toEqual([200, 401, 200]);
});

test("a session lasts while it is used, and ends after 90 days without", async () => {
  const { signIn, clock } = await testServer();
  const browser = await signIn();
  for (const [days, status] of [
    [89, 200],
    [89, 200],
    [90, 401],
  ]) {
    clock.advance(days * DAY);
    expect((await browser.get("session")).status).toBe(status);
  }
});

test("an app password works in each form, shows its last use, and stops when revoked", async () => {
  const { signIn, stranger, clock, reader } = await testServer();
  const browser = await signIn();
  const { id, password, usedAt } = (await browser.post("app-passwords", { name: "Phone" })).body;
  expect([password, usedAt]).toEqual([expect.stringMatching(/^[0-9a-f]{40}$/), null]);
  const basic = async (pair) => (await stranger.get("feeds", { authorization: `Basic ${btoa(pair)}` })).status;
  expect([await basic(`Owner:${password}`), await basic(`ann:${password}`), await basic(`owner:${PASSWORD}`)]).toEqual([
    200, 401, 401,
  ]);
  expect((await browser.get("feeds", { authorization: `Basic ${btoa("proxy:its own")}` })).status).toBe(200);

  clock.advance(MINUTE);
  const feverKey = createHash("md5").update(`owner:${password}`).digest("hex").toUpperCase();
  expect(await reader.accounts.byFeverKey(feverKey)).toMatchObject({ user: { name: "owner" }, tokenId: id });
  expect((await browser.get("app-passwords")).body.at(-1)).toMatchObject({
    name: "Phone",
    usedAt: clock.now().toISOString(),
  });

  const bearer = { authorization: `Bearer ${password}` };
  expect(await stranger.post("app-passwords", { name: "More" }, bearer)).toMatchObject(failed(403, "session-needed"));
  await browser.delete(`app-passwords/${id}`);
  expect((await stranger.get("feeds", bearer)).status).toBe(401);
  expect(await reader.accounts.byFeverKey(feverKey)).toBeNull();
});

test("the owner manages users, and removing one leaves nothing of theirs", async () => {
  const { signIn, database, reader, appPassword } = await testServer();
  const [owner, site] = [await signIn(), await feedServer()];
  const url = site.set("/feed", rss(["quince"]));
  const { id } = (await owner.post("users", { name: "annabel", password: PASSWORD })).body;
  const ann = await signIn("annabel");
  expect(await ann.post("feeds", { url })).toMatchObject(failed(422, "private-address"));
  expect((await owner.patch(`users/${id}`, { allowPrivate: true })).body.allowPrivate).toBe(true);
  expect((await ann.post("feeds", { url })).status).toBe(200);
  await (await reader.as(id)).mark("starred", [1]);

  expect(await owner.delete("users/1")).toMatchObject(failed(409, "conflict"));
  expect((await owner.patch("users/1", { password: "without the old one" })).status).toBe(403);
  expect((await owner.delete(`users/${id}`)).status).toBe(204);
  expect((await ann.get("feeds")).status).toBe(401);

  const { db, close } = await openStore(database);
  onTestFinished(close);
  for (const table of ["subscriptions", "entries", "bodies", "entryKeys", "history", "traffic", "search"]) {
    expect(await db.selectFrom(table).selectAll().execute(), table).toEqual([]);
  }
  const kept = JSON.stringify(
    await Promise.all(["users", "tokens"].map((table) => db.selectFrom(table).selectAll().execute())),
  );
  for (const secret of ["annabel", PASSWORD, appPassword, owner.cookie.value]) expect(kept).not.toContain(secret);
});
