import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { atom, feedServer, redirect, xmlRedirect } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";

const PUBLISHER = ["post", "post", "post", "edit", "new-guids", "move", "move-xml", "detour"];
const FAULTS = [500, 404, 410, 429, "page", "empty", "cut", "ended", "stranger"];
const USER = ["read", "star", "resume", "prune"];
const step = fc.record({
  what: fc.constantFrom(...PUBLISHER, ...FAULTS, ...USER),
  pick: fc.nat(99),
  wait: fc.constantFrom(HOUR, DAY, 9 * DAY),
});

/** A feed with a window of four entries, whose guids, domain and address can change. */
function publisher(server, base) {
  const posts = [];
  let [address, era, fault] = [0, 0, undefined];
  const listed = () => posts.slice(-4).reverse();
  const body = () =>
    atom(
      listed().map(({ title, date, text }) => ({
        title,
        date,
        body: text,
        id: `${era}/${title}`,
        url: `https://${era}.example/${title}`,
      })),
      { site: null },
    );
  const faulty = { page: "<html><body>Sign in</body></html>", empty: "", ended: xmlRedirect() };
  const answer = () => {
    if (fault === "cut") return body().slice(0, -40);
    if (fault === "stranger") return atom(["spam"], { id: "urn:stranger", title: "Stranger" });
    return fault === undefined
      ? { body: body(), headers: { etag: `"${hash("md5", body())}"` } }
      : (faulty[fault] ?? fault);
  };
  const here = () => `${base}/${address}`;
  const post = (now) => posts.push({ title: `post-${posts.length}`, date: now, text: `Text ${posts.length}.` });
  post(new Date("2026-01-01"));
  return {
    url: server.set(here(), answer),
    listed,
    act(what, pick, now) {
      fault = FAULTS.includes(what) ? what : undefined;
      if (what === "post") post(now);
      if (what === "edit") posts[pick % posts.length].text += " More.";
      if (what === "new-guids") era += 1;
      if (!["move", "move-xml", "detour"].includes(what)) return;
      const old = here();
      address += 1;
      const to = server.set(here(), answer);
      server.set(old, what === "move-xml" ? xmlRedirect(to) : redirect(what === "move" ? 301 : 302, to));
    },
  };
}

test("whatever a server answers, no entry or mark is lost or doubled, and no stopped feed is polled", async () => {
  const server = await feedServer();
  const { reader, clock } = await testReader();
  let lives = 0;
  const life = async (steps) => {
    lives += 1;
    // Past any pause that the last life left on the host.
    clock.advance(DAY);
    const site = publisher(server, `/${lives}`);
    const { id } = await reader.subscribe(site.url);
    const expected = new Map([["post-0", { read: false, starred: false }]]);
    const pruned = new Set();
    const stored = async () => (await reader.entries({ feed: id })).items;

    for (const { what, pick, wait } of steps) {
      clock.advance(wait);
      const entries = await stored();
      const picked = entries[pick % entries.length];
      if (picked && (what === "read" || what === "star")) {
        const mark = what === "read" ? "read" : "starred";
        await reader.mark(mark, [picked.id]);
        expected.get(picked.title)[mark] = true;
      }
      if (what === "resume") await reader.resume(id);
      if (what === "prune") {
        await reader.prune({ olderThan: 0, feed: id });
        for (const [title, { read, starred }] of expected)
          if (read && !starred) expected.delete(title) && pruned.add(title);
      }
      site.act(what, pick, clock.now());

      const [before, asked] = [await reader.feed(id), server.requests.length];
      await reader.refresh({ feeds: [id] });
      const after = await reader.feed(id);
      if (before.status !== "active") expect(server.requests).toHaveLength(asked);
      else if (after.status !== "active")
        expect((await reader.notices()).filter(({ feedId }) => feedId === id)).toHaveLength(1);

      const whole = before.status === "active" && !FAULTS.includes(what);
      const now = await stored();
      for (const { title } of site.listed()) {
        const arrived = whole || (what === "cut" && now.some((entry) => entry.title === title));
        if (arrived && !expected.has(title) && !pruned.has(title)) expected.set(title, { read: false, starred: false });
      }
      const byTitle = (a, b) => a[0].localeCompare(b[0]);
      expect(now.map(({ title, read, starred }) => [title, { read, starred }]).sort(byTitle)).toEqual(
        [...expected].sort(byTitle),
      );
      expect(after.unread).toBe(now.filter(({ read }) => !read).length);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 20, size: "max" }), life), { seed: 4, numRuns: 50 });
});
