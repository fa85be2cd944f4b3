import { invalid } from "../../errors.js";
import { FEED_FORMATS, type FeedFormat } from "../../formats/write/input.js";
import type { Loss } from "../../formats/write/losses.js";
import { isUrl } from "../arguments.js";
import { command } from "../command.js";
import { writeOutput } from "../files.js";
import { remark } from "../output.js";
import { print, printDocument } from "../session.js";
import { readWholeFeed, SOURCE } from "../source.js";
import { countEntries } from "../wording.js";

const NEWEST = new Map<string, FeedFormat>([
  ["rss", "rss-2.0"],
  ["atom", "atom-1.0"],
  ["json", "json-1.1"],
]);

function feedFormat(text: string): FeedFormat {
  const name = text.toLowerCase();
  const format = NEWEST.get(name) ?? FEED_FORMATS.find((known) => known === name);
  if (!format) throw invalid(`"${text}" is not a format. Choose from ${FEED_FORMATS.join(", ")}.`);
  return format;
}

/** The address without its credentials, as it may become the feed's id. */
function publicAddress(url: string | undefined): string | undefined {
  const parsed = URL.parse(url ?? "");
  return parsed ? Object.assign(parsed, { username: "", password: "" }).href : undefined;
}

function remarkOn(losses: Loss[], heading: string): void {
  const names = losses.map(({ field, entries }) => (entries ? `${field} (${countEntries(entries)})` : field));
  if (names.length > 0) remark(`${heading}: ${names.join(", ")}.`);
}

interface Options {
  to: FeedFormat;
  output: string;
  url?: string;
  stylesheet?: string;
}

command("convert", "write any feed in another format")
  .argument("<source>", SOURCE)
  .requiredOption("--to <format>", `${FEED_FORMATS.join(", ")}; rss, atom and json mean the newest`, feedFormat)
  .option("-o, --output <file>", "where to write; - is standard output", "-")
  .option("--url <url>", "where a file came from, for its relative links")
  .option("--stylesheet <url>", "an XSLT or CSS stylesheet, with which a browser shows the feed")
  .examples("convert feed.rss --to atom", "convert https://example.org/feed --to json -o feed.json")
  .action(async (source: string, { to: format, output, url, stylesheet }: Options) => {
    const { completeFeed, parseFeed, writeFeed } = await import("../../formats/index.js");
    const { findLosses, unreadFields } = await import("../../formats/write/losses.js");
    const address = publicAddress(isUrl(source) ? source : url);
    const { feed, text: original } = await readWholeFeed(source, address);
    const text = writeFeed(completeFeed(feed, format, { url: address }), { format, stylesheet });
    const written = parseFeed(text, { url: address, unknownElements: true, maxBytes: Number.POSITIVE_INFINITY });
    const result = { format, entries: written.entries.length, ...findLosses(feed, written) };
    if (feed.format === "json") result.leftOut.push(...unreadFields(original));
    if (stylesheet ? format === "json-1.1" : original.slice(0, 1000).includes("<?xml-stylesheet")) {
      result.leftOut.push({ field: "stylesheet" });
    }
    const left = feed.entries.length - result.entries;
    if (left > 0) remark(`Left out ${countEntries(left)} that ${format} cannot hold.`);
    remarkOn(result.leftOut, `Left out of the ${format}`);
    remarkOn(result.changed, `Changed to fit ${format}`);
    if (output === "-") {
      return printDocument({ ...result, document: text }, text, format === "json-1.1" ? "json" : "xml");
    }
    await writeOutput(output, text, { overwrite: true });
    print(result, [`Wrote ${countEntries(result.entries)} to ${output}, as ${format}.`]);
  });
