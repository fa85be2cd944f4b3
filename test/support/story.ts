import { feedServer } from "./feed-server.js";
import { testReader, titles } from "./reader.js";

/** One subscription to `/feed` of a loopback server, told poll by poll. */
export async function story(first, options = {}) {
  const server = await feedServer();
  const { reader, clock, database } = await testReader(options);
  const url = server.set("/feed", first);
  const { id } = await reader.subscribe(url);
  return {
    server,
    reader,
    clock,
    database,
    url,
    id,
    /** Lets time pass, changes the answer if one is given, and polls. */
    poll(answer, after = 3_600_000) {
      clock.advance(after);
      if (answer !== undefined) server.set("/feed", answer);
      return reader.refresh({ all: true });
    },
    feed: () => reader.feed(id),
    all: () => titles(reader),
    unread: () => titles(reader, { unread: true }),
    starred: () => titles(reader, { starred: true }),
    async mark(mark, ...names) {
      const { items } = await reader.entries({ limit: 1000 });
      await reader.mark(
        mark,
        items.filter(({ title }) => names.includes(title)).map((entry) => entry.id),
      );
    },
    async entries() {
      const entries = await reader.fullEntries((await reader.entries({ limit: 1000 })).items.map(({ id }) => id));
      const versionsOf = async ({ id, edited }) => edited && (await reader.versions(id)).map(({ title }) => title);
      return Promise.all(entries.map(async (entry) => ({ ...entry, versions: await versionsOf(entry) })));
    },
    prune() {
      clock.advance(1);
      return reader.prune({ olderThan: 0 });
    },
    notices: async () => (await reader.notices()).map(({ kind }) => kind),
    history: async () => (await reader.history(id)).map(({ kind }) => kind),
    sent: () => server.requests.at(-1).headers,
  };
}
