// What is timed, in this order on one database.
// `before` is not timed, and `changes` gives a number that the step must change.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const DAY = 86_400_000;
const PER_REQUEST = 100;

/** `reader` is the library, `run` runs the command and `call` makes a request. The last two give JSON. */
export function* stepsFor({ sample: { entries, urls, full, opml, text }, folder, reader, run, call }) {
  const api = (method, path, body) => call(method, `/api/v1/${path}`, body);
  const importing = (file) => ({
    library: () => reader.transfer.importFile(file),
    command: () => run("import", file, "--no-refresh"),
    http: () => api("POST", "import", readFileSync(file)),
  });
  const out = join(folder, "export.jsonl.gz");
  const count = (filter) => () => reader.countEntries(filter);
  let [feeds, ids, undo] = [];

  yield { name: "Import all data", ...importing(full), changes: count({}) };
  yield { name: "Import it again", ...importing(full) };
  yield {
    name: "Export all data",
    library: () => reader.transfer.exportTo(out, { overwrite: true }),
    command: () => run("export", "--full", "--overwrite", out),
    http: () => api("GET", "export/full"),
  };
  yield {
    name: "Export OPML",
    library: () => reader.exportOpml(),
    command: () => run("export"),
    http: () => api("GET", "export"),
  };

  async function download(listIds, fetchWhole) {
    ids = (await listIds({ unread: true, limit: 100_000 })).items.slice(0, entries / 4);
    await listIds({ starred: true, limit: 100_000 });
    for (let at = 0; at < ids.length; at += PER_REQUEST) await fetchWhole(ids.slice(at, at + PER_REQUEST));
  }
  yield {
    name: "Offline: fetch a quarter",
    library: () => download(reader.entryIds, reader.fullEntries),
    http: () =>
      download(
        (query) => api("GET", `entries/ids?${new URLSearchParams(query)}`),
        (some) => api("GET", `entries/full?ids=${some}`),
      ),
  };
  const marks = () =>
    ids.slice(0, Math.min(entries / 40, 5000)).map((id) => ({ mark: "read", ids: [id], at: Date.now() }));
  yield {
    name: "Offline: send marks",
    changes: count({ unread: true }),
    async library() {
      for (const { mark, ids, at } of marks()) await reader.mark(mark, ids, { at: new Date(at) });
    },
    http: () => api("POST", "entries/marks", { marks: marks(), sentAt: Date.now() }),
  };

  async function post(send) {
    for (let n = 0; n < entries / 100; n += 1) await send({ title: text.words(7), html: text.html(3000) });
  }
  const names = ["posts", "stars", "folder"];
  yield {
    name: "Publish posts",
    async before() {
      for (const kind of names) {
        const source = kind === "folder" ? { kind, folder: "Folder 0" } : { kind };
        await reader.publications.create({ name: kind, title: kind, authority: "example.org", source });
      }
      // The command posts one at a time, which would only time its start.
      if (run) await post((given) => reader.publications.post("posts", given));
    },
    library: () => post((given) => reader.publications.post("posts", given)),
    http: () => post((given) => api("POST", "publications/posts/posts", given)),
  };
  async function fetchAll(get) {
    for (const name of names) for (const ending of ["atom", "rss", "json"]) await get(`${name}.${ending}`);
  }
  yield {
    name: "Serve 3 published feeds",
    library: () => fetchAll((file) => reader.publications.respond(file, new Request(`https://example.org/${file}`))),
    http: () => fetchAll((file) => call("GET", `/feeds/${file}`)),
  };
  yield {
    name: "Write them as files",
    library: () => reader.publications.export(folder, { baseUrl: "https://example.org/" }),
    command: () => run("publish", "export", folder, "--base-url", "https://example.org/"),
  };

  const sweeping = (sweep) => async () => ({ undo } = await sweep());
  yield {
    name: "Mark all read",
    changes: count({ unread: true }),
    library: sweeping(() => reader.markAllRead()),
    command: sweeping(() => run("mark", "read", "--all")),
    http: sweeping(() => api("POST", "entries/mark-all-read", {})),
  };
  yield {
    name: "Undo that",
    changes: count({ unread: true }),
    library: () => reader.undoMarkAllRead(undo),
    command: () => run("mark", "unread", "--undo", undo),
    http: () => api("POST", "entries/undo-mark-all-read", { undo }),
  };
  yield {
    name: "Merge two feeds",
    async before() {
      feeds = await Promise.all(urls.slice(0, 2).map(async (url) => (await reader.feed(url)).id));
      // Its address redirects to the other's, and their equal titles let them merge.
      await reader.edit(feeds[1], { title: (await reader.feed(urls[2])).title });
      await reader.resume(feeds[1]);
    },
    changes: async () => (await reader.feeds()).length,
    library: () => reader.refresh({ feeds: [feeds[1]] }),
    command: () => run("refresh", feeds[1]),
    http: () => api("POST", "refresh", { feeds: [feeds[1]], wait: true }),
  };
  yield {
    name: "Remove a large feed",
    changes: count({}),
    library: () => reader.remove(feeds[0]),
    command: () => run("remove", feeds[0]),
    http: () => api("DELETE", `feeds/${feeds[0]}`),
  };
  yield {
    name: "Prune",
    changes: count({}),
    library: () => reader.prune({ olderThan: 30 * DAY }),
    command: () => run("prune", "--older-than", "30d"),
    http: () => api("POST", "prune", { olderThanDays: 30 }),
  };
  yield { name: "Import OPML", ...importing(opml), changes: async () => (await reader.feeds()).length };
}
