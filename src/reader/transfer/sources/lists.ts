// Reads plain lists of feeds: YouTube's subscriptions.csv, Newsboat's urls file, and addresses one on a line.
import { parse } from "csv-parse/sync";
import { GARBLED } from "../../../formats/decode.js";
import { knownSiteFeeds } from "../../../formats/known-sites.js";
import { showAddress } from "../../../http/url.js";
import type { Intake } from "../staging.js";
import { newsboatRefusal } from "./newsboat.js";
import * as read from "./values.js";

const CHANNEL = /youtube\.com\/channel\/(UC[\w-]{22})/;
const ID_CELL = /(?:^|([,;\t|]))[ "]*UC[\w-]{22}[ "]*(?:([,;\t|])|$)/m;

const legible = (name: string | undefined) => (name?.includes(GARBLED) ? undefined : read.text(name));

/** Its header is in the user's language, so the columns are told by what they hold. */
export function readYouTube(intake: Intake, text: string): "list" | undefined {
  const [, before, after] = ID_CELL.exec(text) ?? [];
  const delimiter = after ?? before;
  if (!delimiter || !CHANNEL.test(text)) return undefined;
  const lenient = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true, trim: true };
  const rows: string[][] = parse(text, {
    ...lenient,
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    skip_records_with_empty_values: true,
    on_skip: (error) => void intake.skipped.push({ reason: `Line ${error?.lines} has a quote that is not closed.` }),
  });
  let begun = false;
  for (const cells of rows) {
    const at = cells.findIndex((cell) => CHANNEL.test(cell));
    const id = CHANNEL.exec(cells[at] ?? "")?.[1] ?? cells.find((cell) => ID_CELL.test(cell));
    const [found] = knownSiteFeeds(`youtube.com/channel/${id}`);
    const isTitle = (cell: string) => cell && cell !== id && !/^https?:/.test(cell) && !CHANNEL.test(cell);
    const title = legible(cells.slice(at + 1).find(isTitle) ?? cells.find(isTitle));
    if (found) intake.listed(found.url, { title, siteUrl: `https://www.youtube.com/channel/${id}` });
    else if (begun && /[\p{L}\d]/u.test(cells.join()))
      intake.skipped.push({ title, reason: "The line names no YouTube channel." });
    begun ||= found !== undefined;
  }
  return "list";
}

const ADDRESS =
  /^<?(?:(?:https?|feed|itpc|pcast|exec|filter|query|file):|[\p{L}\d-]+(?:\.[\p{L}\d-]+)+(?::\d+)?(?:\/|$))/iu;
const WORD = /#.*|["“]((?:\\.|[^"”\\])*)["”]?|(\S+)/g;

/** A line's words, with quotes and comments as Newsboat reads them, and without a bullet or a number before them. */
const wordsOf = (line: string) =>
  [...line.replace(/^(?:[-*•]|\d+[.)])\s+/, "").matchAll(WORD)].flatMap(
    ([, quoted, bare]) => quoted?.replace(/\\(.)/g, "$1") ?? bare ?? [],
  );

/** After the address come Newsboat's tags: `~` begins the user's title, `!` hides the feed, and the first other is its folder. */
function readAddresses(intake: Intake, text: string): "list" | undefined {
  const lines = read
    .lines(text)
    .map(wordsOf)
    .filter((words) => words.some((word) => /[\p{L}\d]/u.test(word)));
  const named = lines.filter(([first = ""]) => ADDRESS.test(first));
  if (named.length === 0 || named.length * 2 < lines.length) return undefined;
  for (const [first = "", ...tags] of lines) {
    if (!ADDRESS.test(first) || first.includes(GARBLED)) {
      intake.skipped.push({ reason: `The line that begins with ${showAddress(first)} names no address.` });
      continue;
    }
    const [folder, ...others] = tags.flatMap((tag) => (/^[~!]/.test(tag) ? [] : (legible(tag) ?? [])));
    const title = legible(tags.find((tag) => tag.startsWith("~"))?.slice(1));
    // A spreadsheet leaves the separators of its empty columns.
    intake.listed(first.replace(/[,;]+$/, ""), {
      refusal: newsboatRefusal(first),
      customTitle: title ?? /^query:([^:]+)/.exec(first)?.[1],
      folder,
      namesExisting: true,
      settings: { quiet: tags.some((tag) => tag.startsWith("!")) },
      leftBehind: others.map((tag) => `the tag “${tag}” (a feed has one folder)`),
    });
  }
  return "list";
}

/** Gives nothing where the text is no such list. */
export function readList(intake: Intake, text: string): "list" | undefined {
  const kind = readYouTube(intake, text) ?? readAddresses(intake, text);
  if (kind && text.includes(GARBLED))
    intake.warnings.push("Some of the file is not UTF-8, so names were left out. Save it as UTF-8.");
  return kind;
}
