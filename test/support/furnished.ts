import { DAY } from "../../src/duration.js";
import { atom, feedServer, item, redirect, rss } from "./feed-server.js";
import { testReader } from "./reader.js";

/** A reader whose owner has some of everything that a user can have. */
export async function furnishedReader(options = {}) {
  const site = await feedServer();
  const test = await testReader(options);
  const { reader, clock } = test;
  const notes = ["first", "read", "starred", "played", "unread again"].map((name, day) =>
    item(name, { date: `2026-01-0${day + 1}`, author: "Ann", url: site.url(`/${day}`) }),
  );
  const url = site.set("/old", rss(notes));
  await reader.subscribe(url.replace("//", "//ann:secret@"), { title: "Mine", folder: "Garden/Soil" });
  await reader.edit(url, { interval: 90 });
  await reader.subscribe(
    site.set("/gone", rss(["last words", item("pruned for good", { date: "2025-01-01" })], { title: "Gone" })),
  );
  await reader.subscribe(site.set("/removed", rss(["orphan"], { title: "Removed" })));
  await reader.subscribe(site.set("/twin", rss(notes.slice(1))));
  await reader.subscribe(site.set("/sold", atom(["before the sale"], { id: "urn:one" })));
  const ids = Object.fromEntries((await reader.entries()).items.map(({ title, id }) => [title, id]));

  await reader.mark("read", [ids["pruned for good"]]);
  await reader.prune({ olderThan: DAY });
  clock.advance(DAY);
  await reader.mark("read", [ids.read, ids["unread again"]]);
  await reader.mark("unread", [ids["unread again"]]);
  await reader.mark("starred", [ids.starred, ids.orphan]);
  await reader.tags.change([ids.played, ids.orphan], { add: ["Later"] });
  await reader.setPosition(ids.played, 61);
  await reader.remove(site.url("/removed"));
  notes[0].title = "first, corrected";
  const moved = site.set("/new", rss([item("newest", { body: "Mulch, 堆肥 and\u2028café" }), ...notes]));
  site.set("/old", redirect(301, moved));
  site.set("/twin", redirect(301, moved));
  site.set("/gone", 410);
  site.set("/sold", atom(["after the sale"], { id: "urn:two", title: "Another" }));
  await reader.refresh({ all: true });
  await reader.answer((await reader.notices()).find(({ question }) => question).id, "new");
  await reader.refresh({ all: true });

  const page = `<html><body><article><p>${"Whole text about earthworms. ".repeat(40)}</p></article></body></html>`;
  site.set("/2", { headers: { "content-type": "text/html" }, body: page });
  await reader.articles.fetch(ids.starred);
  await reader.destinations.add({ name: "Hook", url: site.set("/hook", 204) });
  await reader.destinations.send(ids.starred, "Hook");
  await reader.queries.add({ name: "Worms", query: "earthworms", action: "starred", tag: "Worms", send: "Hook" });
  await reader.edit(moved, { shareable: true });
  const publish = (name, kind) =>
    reader.publications.create({ name, title: name, authority: "example.org", source: { kind } });
  await publish("notes", "posts");
  await reader.publications.edit("notes", { hub: site.set("/hub", 204) });
  await reader.publications.post("notes", { title: "First", html: "<p>Hello</p>" });
  await publish("stars", "stars");
  await reader.publications.posts("stars");
  await publish("elsewhere", "posts");
  await reader.publications.move("elsewhere", "https://example.org/feeds/new.atom", { force: true });
  return { ...test, site };
}
