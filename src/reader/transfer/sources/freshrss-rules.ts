// Translates FreshRSS's filter actions, which are searches in its own language, into rules.
import type { Intake, SourceFeed } from "../staging.js";
import * as read from "./values.js";

const FIELDS: Record<string, string> = { "intitle:": "title", "author:": "author", "inurl:": "url", "#": "category" };
const TERM =
  /\s*(?:OR(?=\s)|([!-]?)(intitle:|author:|inurl:|#)(?:\/((?:\\.|[^\\/])+)\/([im]*)|(["'])(.+?)\5|([^\s"'()/][^\s"()]*))(?=\s|$))/giy;

/**
 * A query for each side of a search's `OR`s. Nothing where a part has no equal here: brackets, dates, ids, and bare
 * words, which FreshRSS also finds inside longer words and in an entry's markup.
 */
function queriesOf(search: string): string[] | undefined {
  const sides: string[][] = [[]];
  let length = 0;
  for (const [whole, minus, operator, pattern, flags = "", , quoted, bare] of search.matchAll(TERM)) {
    length += whole.length;
    if (!operator) {
      sides.push([]);
      continue;
    }
    const field = FIELDS[operator];
    if (!field) return undefined;
    const text = quoted ?? bare ?? "";
    // Text is sought anywhere in a field, but a tag is compared whole.
    const literal = field === "category" ? `^${escaped(text.replaceAll("+", " "))}$` : escaped(text);
    const term = read.patternTerm(field, pattern ?? literal, pattern !== undefined && !flags.includes("i"));
    sides.at(-1)?.push(minus ? `-${term}` : term);
  }
  return length === search.length && sides.every((terms) => terms.length > 0)
    ? sides.map((terms) => terms.join(" "))
    : undefined;
}

const escaped = (text: string) => text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&");

/** `attributes` are those of a feed, of a category or of a label. */
export function addFreshRssRules(
  intake: Intake,
  attributes: read.Fields,
  { feed, folder, label }: { feed?: SourceFeed; folder?: string; label?: string },
): void {
  const rule = { from: "FreshRSS", feed, folder };
  if (feed && attributes.read_upon_reception === true)
    intake.rules.push({ ...rule, written: "rule to mark all entries read", query: "", action: "read" });
  for (const { search: given, actions } of Object.values(read.fields(attributes.filters)).map(read.fields)) {
    const search = read.unescaped(given);
    if (!search) continue;
    for (const does of read.list(actions)) {
      const action = does === "read" ? "read" : does === "star" ? "starred" : undefined;
      const tag = does === "label" ? label : undefined;
      for (const query of action || tag ? (queriesOf(search) ?? [undefined]) : [])
        intake.rules.push({ ...rule, written: `filter “${search}”`, query, action, tag });
    }
  }
}
