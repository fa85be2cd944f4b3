import { type Command, Option } from "commander";
import { describeDuration, parseDuration } from "../../duration.js";
import { GodwitError, invalid } from "../../errors.js";
import type * as P from "../../reader/publications/types.js";
import { examples, wholeNumber } from "../arguments.js";
import { type Line, remark, styled } from "../output.js";
import { confirm, YES } from "../prompt.js";
import type { Session } from "../session.js";
import { table } from "../table.js";
import { count, moment } from "../wording.js";

type Settings = Omit<P.PublicationChanges, "endsIn" | "deleteAfter"> & { endsIn?: string; deleteAfter?: string };
type NewOptions = Settings & { title: string; authority: string; stars?: boolean };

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
    .option("--html <html>", "its text")
    .option("--author <name>", "its author");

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

  const start = withName("new", "start a feed, served at /feeds/NAME.atom, .rss and .json")
    .requiredOption("--title <title>", "its title")
    .requiredOption("--authority <domain>", "a domain or e-mail address of yours, for its permanent ids")
    .addOption(new Option("--stars", "publish your stars, from shareable subscriptions").conflicts("folder"))
    .option("--folder <folder>", "publish a folder's shareable subscriptions");
  withSettings(start).action(async (name: string, { stars, folder, title, authority, ...rest }: NewOptions) => {
    const source: P.PublicationSource =
      folder === undefined ? { kind: stars ? "stars" : "posts" } : { kind: "folder", folder };
    print(await (await feeds()).create({ ...changesOf(rest), name, title, authority, source }));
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
      const { items } = await (await feeds()).posts(name, paging);
      const rows = table(items, [
        { heading: "ENTRY", text: ({ id }) => id, right: true },
        { heading: "DATE", text: ({ published }) => moment(published) },
        { heading: "TITLE", text: ({ title }) => title, shrinkTo: 20 },
      ]);
      session.print({ ...feed, entries: items }, [...describe(feed), ...(items.length > 0 ? ["", ...rows] : [])]);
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
    async (name: string, options: P.NewPost) => {
      const post = await (await feeds()).post(name, options);
      await printAbout(name, post, `Posted entry ${post.id}, “${post.title}”.`);
    },
  );

  withContent(withEntry("edit-post", "change an entry").option("--title <title>", "its title")).action(
    async (name: string, id: number, options: P.PostChanges) => {
      expectChanges(options);
      const post = await (await feeds()).editPost(name, id, options);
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

  withName("move", "send readers to a new address")
    .argument("<url>", "the feed's new address")
    .option("--each-format", "send each format to the URL with its own ending")
    .option("--no-each-format", "send all formats to the URL as it is")
    .action(async (name: string, url: string, options: P.MoveOptions) =>
      print(await (await feeds()).move(name, url, options)),
    );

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
    .action(async (folder: string, options: { baseUrl: string }) => {
      const done = await (await feeds()).export(folder, options);
      session.print(done, [
        `Wrote ${count(done.written.length, "file")} to ${folder}; ${done.unchanged.length} unchanged.`,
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
