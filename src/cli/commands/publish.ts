import { type Command, Option } from "commander";
import { describeDuration, parseDuration } from "../../duration.js";
import { GodwitError, invalid } from "../../errors.js";
import { WINDOW } from "../../reader/publications/stored.js";
import type * as P from "../../reader/publications/types.js";
import { examples, isUrl, wholeNumber } from "../arguments.js";
import { type Line, remark, styled } from "../output.js";
import { confirm, YES } from "../prompt.js";
import type { Session } from "../session.js";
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
      (one: string, earlier: string[] = []) => [...earlier, one],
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

export function register(program: Command, session: Session): void {
  const publish = program
    .command("publish")
    .description("publish feeds of your own, your stars or a folder")
    .addHelpText(
      "after",
      examples(
        'publish new flood --title "The flood" --authority example.org --ends-in 48h',
        'publish post flood --title "The river has peaked" --url https://example.org/peak',
        "publish new blog --adopt https://example.org/feed.xml",
        'publish new picks --title "My picks" --authority example.org --stars',
        "publish export public/feeds --base-url https://example.org/feeds",
      ),
    );
  const feeds = async () => (await session.reader()).publications;
  const withName = (name: string, description: string) =>
    publish.command(name).description(description).argument("<name>", "the feed's name");
  const withEntry = (name: string, description: string) =>
    withName(name, description).argument("<entry>", "the entry's number, from publish show", wholeNumber);
  const warn = ({ pingError }: P.Publication) => pingError && remark(styled("yellow", pingError));
  const print = (feed: P.Publication) => {
    session.print(feed, describe(feed));
    warn(feed);
  };
  const printAbout = async (name: string, value: unknown, line: string) => {
    session.print(value, [line]);
    warn(await (await feeds()).get(name));
  };
  const expectChanges = (options: object) => {
    if (Object.keys(options).length === 0) throw invalid("Say what to change, such as --title.");
  };

  const warnOfUnlisted = ({ unlisted }: P.PostPage) =>
    unlisted &&
    remark(
      styled(
        "yellow",
        `The feed leaves out ${countEntries(unlisted)}, which Godwit keeps. It lists up to ${WINDOW.characters / 1e6} million characters, and a blog its latest ${WINDOW.entries} entries.`,
      ),
    );
  const reportAdopted = async (name: string) => {
    const page = await (await feeds()).posts(name, { limit: WINDOW.entries + 1 });
    remark(`Took over ${page.cursor ? "all its entries" : countEntries(page.items.length)}.`);
    warnOfUnlisted(page);
  };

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
    print(await (await feeds()).create({ ...changesOf(rest), name, authority, source, adopt }));
    if (adopt !== undefined) await reportAdopted(name);
    if (source.kind !== "posts") remark("It takes only from subscriptions marked with: godwit edit FEED --shareable");
  });

  publish
    .command("list")
    .description("list your published feeds")
    .action(async () => {
      const all = await (await feeds()).list();
      session.print(
        all,
        table(all, [
          { heading: "NAME", text: ({ name }) => name },
          { heading: "STATUS", text: ({ status }) => status },
          { heading: "HOLDS", text: holds, shrinkTo: 12 },
          { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
        ]),
      );
      if (all.length === 0) remark("You publish no feeds. Start one with: godwit publish new");
    });

  withName("show", "show a feed and its latest entries")
    .option("--limit <n>", "how many entries (default: 50)", wholeNumber)
    .action(async (name: string, paging: { limit?: number }) => {
      const feed = await (await feeds()).get(name);
      const page = await (await feeds()).posts(name, paging);
      const { items, unlisted } = page;
      const rows = table(items, [
        { heading: "ENTRY", text: ({ id }) => id, right: true },
        { heading: "DATE", text: ({ published }) => moment(published) },
        { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
      ]);
      const sharing = await (await feeds()).sharing({ name });
      session.print({ ...feed, entries: items, unlisted, sharing }, [
        ...describe(feed),
        ...(items.length > 0 ? ["", ...rows] : []),
        ...(sharing.length > 0
          ? ["", ...sharing.map(({ feedId: id, title, reason }) => `${feedName({ id, title })}: ${reason}`)]
          : []),
      ]);
      warnOfUnlisted(page);
      if (sharing.some(({ whole }) => !whole))
        remark("If a feed's address is no secret: godwit edit FEED --public-address");
      warn(feed);
    });

  const edit = withName("edit", 'change a feed; "" clears a setting')
    .option("--title <title>", "its title")
    .option("--folder <folder>", "the folder that it publishes");
  withSettings(edit).action(async (name: string, options: Settings) => {
    expectChanges(options);
    print(await (await feeds()).edit(name, changesOf(options)));
  });

  withContent(withName("post", "add an entry").requiredOption("--title <title>", "its title")).action(
    async (name: string, options: PostOptions & { title: string }) => {
      const post = await (await feeds()).post(name, { ...(await contentOf(options)), title: options.title });
      await printAbout(name, post, `Posted entry ${post.id}, “${post.title}”.`);
    },
  );

  withContent(withEntry("edit-post", "change an entry").option("--title <title>", "its title")).action(
    async (name: string, id: number, options: PostOptions) => {
      expectChanges(options);
      const post = await (await feeds()).editPost(name, id, await contentOf(options));
      await printAbout(name, post, `Changed entry ${id}, “${post.title}”.`);
    },
  );

  withEntry("remove-post", "take an entry out of the feed").action(async (name: string, id: number) => {
    await (await feeds()).removePost(name, id);
    await printAbout(name, { id }, `Removed entry ${id}.`);
  });

  withName("finish", "tell readers that no more will come; the entries stay").action(async (name: string) =>
    print(await (await feeds()).finish(name)),
  );

  withName("move", "check that the feed is at a new address, and send readers there")
    .argument("<url>", "the feed's new address")
    .option("--each-format", "send each format to the URL with its own ending")
    .option("--no-each-format", "send all formats to the URL as it is")
    .option("--force", "move without checking that the feed is there")
    .action(async (name: string, url: string, options: P.MoveOptions) => {
      const { errors, warnings } = await (await feeds()).checkMove(name, url, options);
      if (errors.length > 0)
        throw new GodwitError(
          "conflict",
          `The feed was not moved. ${errors.join(" ")} To move all the same, add --force.`,
        );
      print(await (await feeds()).move(name, url, { ...options, force: true }));
      for (const warning of warnings) remark(styled("yellow", warning));
    });

  withName("undo-move", "serve a moved feed here again").action(async (name: string) => {
    print(await (await feeds()).undoMove(name));
    remark("Readers that have followed the move stay at the other address until that sends them back.");
  });

  withName("delete", "erase a feed's entries, and answer 410 under its name for good")
    .option(...YES)
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const { title } = await (await feeds()).get(name);
      if (session.interactive && !yes)
        await confirm(`This erases “${title}” and its entries. The name ${name} can never be used again.`);
      print(await (await feeds()).delete(name));
    });

  publish
    .command("export")
    .description("write your feeds as files for a static host")
    .argument("<dir>", "the folder to write to")
    .requiredOption("--base-url <url>", "where the folder will be found")
    .option("--xml-redirect", "write a moved or deleted feed as a bare <redirect>, which many readers reject")
    .action(async (folder: string, options: P.StaticExport) => {
      const done = await (await feeds()).export(folder, options);
      session.print(done, [
        `Wrote ${count(done.written.length, "file")} to ${folder}; ${done.unchanged.length} unchanged.`,
        ...describeRules(done),
      ]);
    });

  withName("ping", "tell the feed's hub and cloud now")
    .option("--base-url <url>", "tell them of the exported files there")
    .action(async (name: string, options: { baseUrl?: string }) => {
      const feed = await (await feeds()).ping(name, options);
      if (feed.pingError) throw new GodwitError("ping-failed", feed.pingError);
      session.print(feed, [`Pinged for “${feed.title}”.`]);
    });
}
