import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/duration.js";
import { item, redirect } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { readerWith, receiver } from "../support/receiver.js";

async function withHook(items = ["one", "two", "three"], settings = {}, options = {}) {
  const [made, hook] = await Promise.all([readerWith(items, options), receiver()]);
  const { destinations } = made.reader;
  const added = await destinations.add({ name: "Hook", url: hook.address, ...settings });
  async function after(ms) {
    made.clock.advance(ms);
    await made.reader.refresh({ feeds: [] });
  }
  const statuses = async () => (await destinations.deliveries()).map(({ status }) => status);
  return { ...made, hook, destinations, added, after, statuses };
}

describe("a webhook", () => {
  test("is signed as Standard Webhooks says, and names its feed without the address", async () => {
    const { destinations, hook, added, ids, clock } = await withHook([item("Grüße 😀")], { headers: { "X-Key": "k" } });
    const delivery = await destinations.send(ids[0], " hook ");
    expect(delivery).toMatchObject({ status: "delivered", attempts: 1, destination: "Hook", entryId: ids[0] });
    const [{ headers, body, json }] = hook.got;
    expect(headers).toMatchObject({
      "webhook-id": delivery.messageId,
      "webhook-timestamp": `${clock.now() / 1000}`,
      "webhook-signature": new Webhook(added.secret).sign(delivery.messageId, clock.now(), body),
      "x-key": "k",
    });
    expect(json).toEqual({
      type: "entry.sent",
      timestamp: clock.now().toISOString(),
      data: {
        entry: expect.objectContaining({ id: ids[0], title: "Grüße 😀", html: expect.stringContaining("The text of") }),
        feed: { id: 1, title: "Garden Notes" },
      },
    });
  });

  test("does not give away the feed's address through a relative link", async () => {
    const items = [
      { id: "a", title: "a", body: '<a href="#more">More</a> <a href="">Top</a>' },
      item("b", { url: "#b" }),
    ];
    const { destinations, hook, ids } = await withHook(items, {}, { feed: { site: null } });
    for (const id of ids) await destinations.send(id, "hook");
    expect(hook.got).toHaveLength(2);
    expect(JSON.stringify(hook.got)).not.toContain("feedsecret");
  });

  test.each([301, 302, 307, 308])("does not follow a %i", async (status) => {
    const { destinations, hook, site } = await withHook();
    hook.answer = redirect(status, site.url("/elsewhere"));
    expect(await destinations.test("hook")).toMatchObject({
      status: "failed",
      error: expect.stringMatching(/redirects/),
    });
    expect(site.requests.map(({ path }) => path)).not.toContain("/elsewhere");
  });
});

describe("a delivery that fails", () => {
  test("is tried again with the same id and body, and not before its time", async () => {
    const { destinations, hook, ids, after, statuses } = await withHook();
    hook.answer = 500;
    expect(await destinations.send(ids[0], "hook")).toMatchObject({
      status: "pending",
      error: expect.stringMatching(/500/),
    });
    await after(4 * SECOND);
    expect(hook.got).toHaveLength(1);
    await after(SECOND);
    hook.answer = 204;
    await after(MINUTE);
    await after(DAY);
    expect(hook.got).toHaveLength(3);
    expect(new Set(hook.got.map(({ id, body }) => id + body)).size).toBe(1);
    expect(await statuses()).toEqual(["delivered"]);
  });

  test.each([429, 503, 500])("waits for the Retry-After of a %i", async (status) => {
    const { destinations, hook, ids, after, statuses } = await withHook();
    hook.answer = { status, headers: { "retry-after": "7200" } };
    await destinations.send(ids[0], "hook");
    hook.answer = 200;
    await after(2 * HOUR - SECOND);
    expect(hook.got).toHaveLength(1);
    await after(SECOND);
    expect(await statuses()).toEqual(["delivered"]);
  });

  test("holds back the others while its host asks for a pause, at no cost of their attempts", async () => {
    const { destinations, hook, ids, after, statuses } = await withHook();
    hook.answer = { status: 429, headers: { "retry-after": "60" } };
    await destinations.send(ids[0], "hook");
    const held = await destinations.send(ids[1], "hook");
    expect(held).toMatchObject({ status: "pending", attempts: 0, error: expect.stringMatching(/pause/) });
    expect(hook.got).toHaveLength(1);
    hook.answer = 200;
    await after(MINUTE);
    expect(await statuses()).toEqual(["delivered", "delivered"]);
  });

  test("sits out the short pauses of a rate limit, so that one refresh sends all", async () => {
    const { reader, hook, ids, statuses } = await withHook(
      undefined,
      { onStar: true },
      { clock: { now: () => new Date() } },
    );
    hook.answer = { headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "0.1" } };
    await reader.mark("starred", ids);
    await reader.refresh();
    expect(await statuses()).toEqual(["delivered", "delivered", "delivered"]);
  });

  test("raises a notice, is given up after three days, and can then be sent again", async () => {
    const { reader, destinations, hook, ids, after, statuses } = await withHook();
    const heard = [];
    reader.on("notice", (notice) => heard.push(notice));
    hook.answer = { status: 401, body: "Cannot POST /hook/s3cret" };
    await destinations.send(ids[0], "hook");
    for (const wait of [5 * SECOND, MINUTE, 5 * MINUTE]) await after(wait);
    expect(await reader.notices()).toEqual([]);
    await after(30 * MINUTE);
    expect(heard).toMatchObject([{ kind: "undelivered", message: expect.stringMatching(/still trying.*“Hook”.*401/) }]);
    expect(await titles(reader, { withNotices: true, unread: true })).toContain(
      "Entries that were sent have not arrived",
    );
    for (let day = 0; day < 8; day++) await after(DAY);
    expect(hook.got).toHaveLength(11);
    expect(await reader.notices()).toMatchObject([{ message: expect.stringMatching(/given up sending 1 entry/) }]);
    expect(await destinations.list()).toMatchObject([{ pending: 0, failed: 1 }]);
    expect(JSON.stringify([await reader.notices(), await destinations.deliveries()])).not.toContain("s3cret");

    hook.answer = 200;
    expect(await destinations.retry("hook")).toBe(1);
    await after(0);
    expect(await statuses()).toEqual(["delivered"]);
    expect(new Set(hook.got.map(({ id }) => id)).size).toBe(1);
    expect(await reader.notices()).toEqual([]);
  });

  test("ends at once at a 410, in a notice that other successes leave open", async () => {
    const { reader, destinations, hook, ids } = await withHook();
    hook.answer = 410;
    expect(await destinations.send(ids[0], "hook")).toMatchObject({ status: "failed", nextTryAt: null });
    hook.answer = 200;
    await destinations.send(ids[1], "hook");
    expect(await reader.notices()).toHaveLength(1);
    await destinations.remove("hook");
    expect(await reader.notices()).toEqual([]);
  });

  test("does not arrive twice because the user pressed again", async () => {
    const { destinations, hook, ids, after } = await withHook();
    hook.answer = 500;
    const first = await destinations.send(ids[0], "hook");
    hook.answer = 200;
    expect(await destinations.send(ids[0], "hook")).toMatchObject({ id: first.id, status: "delivered" });
    await after(DAY);
    expect(hook.got).toHaveLength(2);
    expect((await destinations.send(ids[0], "hook")).messageId).not.toBe(first.messageId);
  });

  test("shares one request with all that are due while its host is down, and goes on at a mended address", async () => {
    const { reader, destinations, hook, ids, after, statuses } = await withHook();
    await hook.close();
    for (const id of ids) await destinations.send(id, "hook");
    for (let hour = 0; hour < 4; hour++) await after(HOUR);
    expect((await destinations.deliveries()).map(({ attempts }) => attempts)).toEqual([5, 5, 5]);
    expect(await reader.notices()).toMatchObject([{ message: expect.stringMatching(/3 entries.*refused/) }]);
    const other = await receiver();
    await destinations.edit("hook", { url: other.address });
    await after(0);
    expect(await statuses()).toEqual(["delivered", "delivered", "delivered"]);
    expect(await reader.notices()).toEqual([]);
  });

  test("is dropped with its destination, and fails if its entry is deleted", async () => {
    const { reader, destinations, hook, ids, after } = await withHook();
    hook.answer = 500;
    await destinations.add({ name: "other", url: hook.address });
    for (const name of ["hook", "other"]) await destinations.send(ids[0], name);
    await destinations.remove("other");
    await reader.remove(1);
    await after(HOUR);
    expect(hook.got).toHaveLength(2);
    expect(await destinations.deliveries()).toMatchObject([
      { status: "failed", error: expect.stringMatching(/deleted/) },
    ]);
  });

  test("is not repeated if it was a test, and a good test hurries the others", async () => {
    const { reader, destinations, hook, ids, after } = await withHook();
    hook.answer = 404;
    expect(await destinations.test("hook")).toMatchObject({ status: "failed", entryId: null });
    await destinations.send(ids[0], "hook");
    hook.answer = 200;
    await destinations.test("hook");
    await after(0);
    await after(DAY);
    expect(hook.got.map(({ json }) => json.type)).toEqual(["test", "entry.sent", "test", "entry.sent"]);
    expect(await reader.notices()).toEqual([]);
  });
});

describe("a destination", () => {
  test("shows no secret, and leaves them behind at another origin", async () => {
    const { destinations, hook, added } = await withHook([], { token: "Bearer t0ken", headers: { "X-Key": "k3y" } });
    await destinations.edit("hook", { onStar: true, url: `${hook.address}?new` });
    await destinations.test("hook");
    expect(hook.got[0].headers).toMatchObject({ authorization: "Bearer t0ken", "x-key": "k3y" });
    expect(JSON.stringify(await destinations.list())).not.toMatch(/s3cret|t0ken|k3y|whsec/);

    const other = await receiver();
    expect(await destinations.edit(added.id, { url: other.address })).toMatchObject({ headers: [], onStar: true });
    await destinations.edit(added.id, { onStar: false });
    await destinations.test("hook");
    expect(JSON.stringify(other.got)).not.toMatch(/t0ken|k3y/);
  });

  test("takes a login from its URL", async () => {
    const { destinations, hook } = await withHook([]);
    const url = hook.address.replace("//", "//ann:p%40ss@");
    expect(await destinations.add({ name: "basic", url })).toMatchObject({ login: "ann" });
    await destinations.test("basic");
    expect(hook.got[0].headers.authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
  });

  test.each([
    [{ name: "HOOK" }, "conflict"],
    [{ name: " " }, "invalid-argument"],
    [{ name: "https://example.org/s3cret" }, "invalid-argument"],
    [{ url: "ftp://example.org/s3cret" }, "invalid-url"],
    [{ url: undefined }, "invalid-url"],
    [{ kind: "constructor" }, "invalid-argument"],
    [{ kind: "ntfy", url: "https://example.org/" }, "invalid-url"],
    [{ kind: "discord", token: "s3cret" }, "invalid-argument"],
    [{ kind: "wallabag", login: { name: "ann", password: "s3cret" } }, "invalid-argument"],
    [{ token: "s3cret\r\nX: y" }, "invalid-argument"],
    [{ headers: { "X-Key": "s3cret\nX: y" } }, "invalid-argument"],
    [{ headers: { "Webhook-Id": "s3cret" } }, "invalid-argument"],
  ])("is refused with %j, in words without the secret", async (given, code) => {
    const { destinations, hook } = await withHook([]);
    const error = await destinations.add({ name: "new", url: hook.address, ...given }).catch((cause) => cause);
    expect(error).toMatchObject({ code, message: expect.not.stringContaining("s3cret") });
  });

  test("obeys its user's right to private addresses, also once that is taken back", async () => {
    const { reader, hook } = await withHook([]);
    await reader.accounts.addUser("ann");
    const { destinations } = await reader.as("ann");
    await expect(destinations.add({ name: "a", url: hook.address })).rejects.toMatchObject({ code: "private-address" });
    await reader.accounts.editUser("ann", { allowPrivate: true });
    await destinations.add({ name: "a", url: hook.address });
    await reader.accounts.editUser("ann", { allowPrivate: false });
    expect(await destinations.test("a")).toMatchObject({ status: "failed", error: expect.stringMatching(/private/) });
    expect(hook.got).toEqual([]);
  });

  test("and its entries and deliveries are one user's", async () => {
    const { reader, destinations, hook, ids, added } = await withHook();
    await destinations.send(ids[0], "hook");
    await reader.accounts.addUser("ann", { allowPrivate: true });
    const theirs = (await reader.as("ann")).destinations;
    await expect(theirs.test(added.id)).rejects.toMatchObject({ code: "not-found" });
    await theirs.add({ name: "hook", url: hook.address });
    await expect(theirs.send(ids[0], "hook")).rejects.toMatchObject({ code: "not-found" });
    expect(await theirs.deliveries()).toEqual([]);
    expect(hook.got).toHaveLength(1);
  });
});
