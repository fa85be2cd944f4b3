import type { Command } from "commander";
import type { Feed } from "../../formats/model.js";
import { examples } from "../arguments.js";
import { type Line, styled } from "../output.js";
import type { Session } from "../session.js";
import { readFeed, SOURCE } from "../source.js";
import { table } from "../table.js";
import { countEntries, moment } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("parse")
    .description("read any feed, without subscribing; --json gives all of it")
    .argument("<source>", SOURCE)
    .option("--url <url>", "where a file came from, for its relative links")
    .addHelpText("after", examples("parse feed.xml", "parse https://example.org/feed.xml --json"))
    .action(async (source: string, { url }: { url?: string }) => {
      const feed = await readFeed(session, source, url);
      session.print(feed, () => lines(feed));
    });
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
