import { Option } from "commander";
import { describeDuration, parseDuration } from "../../duration.js";
import { GodwitError, invalid } from "../../errors.js";
import { WINDOW } from "../../reader/publications/stored.js";
import type * as P from "../../reader/publications/types.js";
import { isUrl, repeated, wholeNumber } from "../arguments.js";
import { type Command, command } from "../command.js";
import { type Line, remark, styled } from "../output.js";
import { confirm, YES } from "../prompt.js";
import { getReader, print, printTable } from "../session.js";
import { readWholeFeed } from "../source.js";
import { table } from "../table.js";
import { count, countEntries, feedName, moment } from "../wording.js";

type Settings = Omit<P.PublicationChanges, "endsIn" | "deleteAfter"> & { endsIn?: string; deleteAfter?: string };
type NewOptions = Settings & { authority?: string; stars?: boolean; adopt?: string };
type PostOptions = Omit<P.PostChanges, "published" | "enclosures"> & { date?: string; enclosure?: string[] };

const period = (text?: string) => (text === undefined ? text : /^(never)?$/i.test(text) ? null : parseDuration(text));
const changesOf = ({ endsIn, deleteAfter, ...rest }: Settings): P.PublicationChanges => ({
  ...rest,
  endsIn: period(endsIn),
  deleteAfter: period(deleteAfter),
});

const withSettings = (command: Command) =>
  command
    .option("--description <text>", "a sentence about the feed")
    .option("--site-url <url>", "its site (default: the authority's home page)")
    .option("--author <name>", "its author (default: its title)")
    .option("--language <tag>", "its language, such as en-GB")
    .option("--ends-in <time>", "finish by itself after this time, such as 48h, or never")
    .option("--delete-after <time>", "delete it this long after the finish, such as 30d, or never")
    .option("--hub <url>", "a WebSub hub to name and ping")
    .option("--cloud <url>", "an RSS cloud to name and ping: the URL at which readers register")
    .option("--cloud-ping <url>", "where the cloud takes pings (default: ping, beside that URL)");

const withContent = (command: Command) =>
  command
    .option("--url <url>", "the page that it links to")
    .addOption(new Option("--text <text>", "its plain text; blank lines part paragraphs").conflicts("html"))
    .option("--html <html>", "its text as HTML")
    .option("--author <name>", "its author")
    .option("--date <date>", "when it was published, such as 2026-03-02 or 2026-03-02T18:00+01:00 (default: now)")
    .option(
      "--enclosure <url>",
      'an audio, video or other file, as URL or "URL TYPE BYTES"; may be repeated, and "" removes all',
      repeated,
    );

async function contentOf({ date, enclosure, ...rest }: PostOptions): Promise<P.PostChanges> {
  const published = date === undefined ? undefined : (await import("../../formats/dates.js")).parseDate(date);
  if (date !== undefined && !published) throw invalid(`"${date}" is not a date. Write it like 2026-03-02.`);
  const enclosures = enclosure?.filter(Boolean).map((given) => {
    const [, url = given, type, bytes] = /^(.+?) +([a-z]+\/[\w.+-]+)(?: +(\d+))?$/.exec(given.trim()) ?? [];
    return { url, type, length: bytes === undefined ? undefined : Number(bytes) };
  });
  return { ...rest, published, enclosures };
}

const SERVERS = { nginx: "nginx", apache: "Apache", caddy: "Caddy", _redirects: "_redirects" } as const;

function describeRules({ rules }: P.Exported): Line[] {
  if (!rules) return [];
  const blocks = Object.entries(SERVERS).flatMap(([server, label]) => [
    "",
    styled("dim", `# ${label}`),
    ...rules[server as keyof typeof SERVERS].trimEnd().split("\n"),
  ]);
  return ["", "Most readers follow only a 301 or a 410. If your host allows it, add its lines:", ...blocks];
}

const holds = ({ source }: P.Publication) => (source.kind === "folder" ? `folder ${source.folder}` : source.kind);

function describe(feed: P.Publication): Line[] {
  const { status, endsAt, deletesAt, deleteAfter } = feed;
  const open = status === "live" || status === "finished";
  const planned = open && deleteAfter && `${describeDuration(deleteAfter)} after the finish`;
  const facts = [
    ["Status", status],
    ["Holds", holds(feed)],
    ["Id", feed.id],
    ...Object.values(feed.urls).map((url) => ["Address", url]),
    ...[...new Set(Object.values(feed.movedTo ?? {}))].map((url) => ["Moved to", url]),
    ["Finish", endsAt && moment(endsAt)],
    ["Deletion", deletesAt ? moment(deletesAt) : planned],
    ["Hub", feed.hub],
    ["Cloud", feed.cloud],
  ];
  const lines = facts.flatMap(([name, value]) => (value ? [[styled("dim", `${name}`.padEnd(10)), `${value}`]] : []));
  return [styled("bold", feed.title), ...lines];
}

const publish = command("publish", "publish feeds of your own, your stars or a folder").examples(
  'publish new flood --title "The flood" --authority example.org --ends-in 48h',
  'publish post flood --title "The river has peaked" --url https://example.org/peak',
  "publish new blog --adopt https://example.org/feed.xml",
  'publish new picks --title "My picks" --authority example.org --stars',
  "publish export public/feeds --base-url https://example.org/feeds",
);
const withName = (name: string, description: string) =>
  publish.subcommand(name, description).argument("<name>", "the feed's name");
const withEntry = (name: string, description: string) =>
  withName(name, description).argument("<entry>", "the entry's number, from publish show", wholeNumber);
const warn = (warning: string | null) => warning && remark(styled("yellow", warning));
const printFeed = (feed: P.Publication) => {
  print(feed, describe(feed));
  warn(feed.pingError);
};
const expectChanges = (options: object) => {
  if (Object.keys(options).length === 0) throw invalid("Say what to change, such as --title.");
};

function warnOfUnlisted({ unlisted }: P.PostPage): void {
  const limits = `It lists up to ${WINDOW.characters / 1e6} million characters, and a blog its latest ${WINDOW.entries} entries.`;
  if (unlisted) warn(`The feed leaves out ${countEntries(unlisted)}, which Godwit keeps. ${limits}`);
}

const start = withName("new", "start a feed, served at /feeds/NAME.atom, .rss and .json")
  .option("--title <title>", "its title")
  .option("--authority <domain>", "a domain or e-mail address of yours, for its permanent ids")
  .addOption(
    new Option("--adopt <source>", "take over the feed in this file or at this URL, with its ids").conflicts([
      "stars",
      "folder",
    ]),
  )
  .addOption(new Option("--stars", "publish your stars, from shareable subscriptions").conflicts("folder"))
  .option("--folder <folder>", "publish a folder's shareable subscriptions");
withSettings(start).action(async (name: string, { stars, folder, authority, adopt: from, ...rest }: NewOptions) => {
  if (from === undefined && (rest.title === undefined || authority === undefined))
    throw invalid("Give --title and --authority, or --adopt.");
  const adopt = from === undefined || isUrl(from) ? from : (await readWholeFeed(from)).feed;
  const source: P.PublicationSource =
    folder === undefined ? { kind: stars ? "stars" : "posts" } : { kind: "folder", folder };
  const { publications } = await getReader();
  printFeed(await publications.create({ ...changesOf(rest), name, authority, source, adopt }));
  if (adopt !== undefined) {
    const page = await publications.posts(name, { limit: WINDOW.entries + 1 });
    remark(`Took over ${page.cursor ? "all its entries" : countEntries(page.items.length)}.`);
    warnOfUnlisted(page);
  }
  if (source.kind !== "posts") remark("It takes only from subscriptions marked with: godwit edit FEED --shareable");
});

publish.subcommand("list", "list your published feeds").withReader(async ({ publications }) => {
  printTable(await publications.list(), "You publish no feeds. Start one with: godwit publish new", [
    { heading: "NAME", text: ({ name }) => name },
    { heading: "STATUS", text: ({ status }) => status },
    { heading: "HOLDS", text: holds, shrinkTo: 12 },
    { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
  ]);
});

withName("show", "show a feed and its latest entries")
  .option("--limit <n>", "how many entries (default: 50)", wholeNumber)
  .withReader(async ({ publications }, name: string, paging: { limit?: number }) => {
    const feed = await publications.get(name);
    const page = await publications.posts(name, paging);
    const { items, unlisted } = page;
    const rows = table(items, [
      { heading: "ENTRY", text: ({ id }) => id, right: true },
      { heading: "DATE", text: ({ published }) => moment(published) },
      { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
    ]);
    const sharing = await publications.sharing({ name });
    print({ ...feed, entries: items, unlisted, sharing }, [
      ...describe(feed),
      ...(items.length > 0 ? ["", ...rows] : []),
      ...(sharing.length > 0
        ? ["", ...sharing.map(({ feedId: id, title, reason }) => `${feedName({ id, title })}: ${reason}`)]
        : []),
    ]);
    warnOfUnlisted(page);
    if (sharing.some(({ whole }) => !whole))
      remark("If a feed's address is no secret: godwit edit FEED --public-address");
    warn(feed.pingError);
  });

const edit = withName("edit", 'change a feed; "" clears a setting')
  .option("--title <title>", "its title")
  .option("--folder <folder>", "the folder that it publishes");
withSettings(edit).action(async (name: string, options: Settings) => {
  expectChanges(options);
  printFeed(await (await getReader()).publications.edit(name, changesOf(options)));
});

withContent(withName("post", "add an entry").requiredOption("--title <title>", "its title")).withReader(
  async ({ publications }, name: string, options: PostOptions & { title: string }) => {
    const post = await publications.post(name, { ...(await contentOf(options)), title: options.title });
    print(post, [`Posted entry ${post.id}, “${post.title}”.`]);
    warn((await publications.get(name)).pingError);
  },
);

withContent(withEntry("edit-post", "change an entry").option("--title <title>", "its title")).action(
  async (name: string, id: number, options: PostOptions) => {
    expectChanges(options);
    const { publications } = await getReader();
    const post = await publications.editPost(name, id, await contentOf(options));
    print(post, [`Changed entry ${id}, “${post.title}”.`]);
    warn((await publications.get(name)).pingError);
  },
);

withEntry("remove-post", "take an entry out of the feed").withReader(
  async ({ publications }, name: string, id: number) => {
    await publications.removePost(name, id);
    print({ id }, [`Removed entry ${id}.`]);
    warn((await publications.get(name)).pingError);
  },
);

withName("finish", "tell readers that no more will come; the entries stay").withReader(
  async ({ publications }, name: string) => printFeed(await publications.finish(name)),
);

withName("move", "check that the feed is at a new address, and send readers there")
  .argument("<url>", "the feed's new address")
  .option("--each-format", "send each format to the URL with its own ending")
  .option("--no-each-format", "send all formats to the URL as it is")
  .option("--force", "move without checking that the feed is there")
  .withReader(async ({ publications }, name: string, url: string, options: P.MoveOptions) => {
    const { errors, warnings } = await publications.checkMove(name, url, options);
    const refusal = `The feed was not moved. ${errors.join(" ")} To move all the same, add --force.`;
    if (errors.length > 0) throw new GodwitError("conflict", refusal);
    printFeed(await publications.move(name, url, { ...options, force: true }));
    for (const warning of warnings) warn(warning);
  });

withName("undo-move", "serve a moved feed here again").withReader(async ({ publications }, name: string) => {
  printFeed(await publications.undoMove(name));
  remark("Readers that have followed the move stay at the other address until that sends them back.");
});

withName("delete", "erase a feed's entries, and answer 410 under its name for good")
  .option(...YES)
  .withReader(async ({ publications }, name: string, options: { yes?: boolean }) => {
    const { title } = await publications.get(name);
    await confirm(options, `This erases “${title}” and its entries. The name ${name} can never be used again.`);
    printFeed(await publications.delete(name));
  });

publish
  .subcommand("export", "write your feeds as files for a static host")
  .argument("<dir>", "the folder to write to")
  .requiredOption("--base-url <url>", "where the folder will be found")
  .option("--xml-redirect", "write a moved or deleted feed as a bare <redirect>, which many readers reject")
  .withReader(async ({ publications }, folder: string, options: P.StaticExport) => {
    const done = await publications.export(folder, options);
    print(done, [
      `Wrote ${count(done.written.length, "file")} to ${folder}; ${done.unchanged.length} unchanged.`,
      ...describeRules(done),
    ]);
  });

withName("ping", "tell the feed's hub and cloud now")
  .option("--base-url <url>", "tell them of the exported files there")
  .withReader(async ({ publications }, name: string, options: { baseUrl?: string }) => {
    const feed = await publications.ping(name, options);
    if (feed.pingError) throw new GodwitError("ping-failed", feed.pingError);
    print(feed, [`Pinged for “${feed.title}”.`]);
  });
