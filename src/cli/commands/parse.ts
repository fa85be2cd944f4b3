import type { Feed } from "../../formats/model.js";
import { isUrl } from "../arguments.js";
import { command } from "../command.js";
import { readInput } from "../files.js";
import { type Line, styled } from "../output.js";
import { print } from "../session.js";
import { SOURCE } from "../source.js";
import { table } from "../table.js";
import { countEntries, moment } from "../wording.js";

command("parse", "read any feed, without subscribing; --json gives all of it")
  .argument("<source>", SOURCE)
  .option("--url <url>", "where a file came from, for its relative links")
  .examples("parse feed.xml", "parse https://example.org/feed.xml --json")
  .action(async (source: string, { url }: { url?: string }) => {
    const feed = await readFeed(source, url);
    print(feed, () => lines(feed));
  });

async function readFeed(source: string, url?: string): Promise<Feed> {
  if (!isUrl(source)) return (await import("../../formats/parse.js")).parseFeed(await readInput(source), { url });
  const { openReader } = await import("../../reader/open.js");
  const reader = await openReader({ database: ":memory:" });
  return reader.fetchFeed(source).finally(() => reader.close());
}

function lines(feed: Feed): Line[] {
  const format = [{ rss: "RSS", atom: "Atom", json: "JSON Feed" }[feed.format], feed.version].filter(Boolean);
  return [
    styled("bold", feed.title || "(no title)"),
    ...[feed.description, feed.siteUrl].filter((text) => text !== undefined),
    styled("dim", `${format.join(" ")}, ${countEntries(feed.entries.length)}`),
    "",
    ...table(feed.entries, [
      { heading: "DATE", text: ({ published, updated }) => moment(published ?? updated), style: () => "dim" },
      { heading: "TITLE", text: ({ title }) => title, shrinkTo: 30 },
      { heading: "URL", text: ({ url }) => url, style: () => "dim", shrinkTo: 16 },
    ]),
    ...feed.warnings.map(
      ({ line, column, message }): Line => [styled("yellow", `Repaired at ${line}:${column}: `), message],
    ),
  ];
}
