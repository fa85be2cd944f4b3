import type { Feed } from "../formats/model.js";
import { parseWebUrl } from "../formats/urls.js";
import { parseTag, validateTag } from "../formats/write/tag.js";
import { isIri, UUID } from "../formats/write/values.js";
import { type Context, type Fault, type Place, quote, shown } from "./finding.js";

/** An id where it stands. An element that holds one is of this shape. */
interface Id {
  text: string;
  place: Place;
}

export interface Ids {
  feed?: Id;
  entries: Id[];
}

const MEND_NEW = "Mend only new ids: a changed one comes back as new.";
const KEEP = "Keep the present value, but store it instead of computing it.";

export const hostOf = (url: string | undefined): string | undefined => parseWebUrl(url)?.host;

function syntaxFault(id: string, feed: Feed, now: Date): Fault | undefined {
  if (/^tag:/i.test(id)) {
    const faults = validateTag(id, { now }).join(" ");
    return faults ? ["invalid-tag", `${quote(id)} is not a valid tag URI. ${faults} ${MEND_NEW}`] : undefined;
  }
  const uuid = /^urn:uuid:(.*)/is.exec(id)?.[1];
  if (uuid !== undefined && !UUID.test(uuid)) return ["invalid-tag", `${quote(id)} is not a valid UUID. ${MEND_NEW}`];
  if (feed.format !== "atom" || isIri(id)) return undefined;
  return ["invalid-id", `The id ${quote(id)} is not an absolute URI. Use one like tag:example.org,2024:post/9.`];
}

export function checkIds(ids: Ids, feed: Feed, context: Context): void {
  const { report, now } = context;
  for (const { text, place } of ids.feed ? [ids.feed, ...ids.entries] : ids.entries) {
    const fault = syntaxFault(text, feed, now);
    if (fault) report(fault[0], place, fault[1]);
  }
  const first = new Map<string, Place>();
  for (const { text, place } of ids.entries) {
    const earlier = first.get(text);
    if (!earlier) first.set(text, place);
    else {
      const where = earlier.path ?? `line ${earlier.line}`;
      const harm = "Readers show only one of the two. Give each entry an id of its own.";
      report("duplicate-id", place, `The id ${quote(text)} is repeated from ${where}. ${harm}`);
    }
  }
  checkYear(ids.feed, first, feed, context);
  checkAddress(ids.feed, first, feed, context);
}

/** A tag of this year on something older than this year suggests a template that asks the clock. */
function checkYear(own: Id | undefined, places: Map<string, Place>, feed: Feed, { report, now }: Context): void {
  const year = now.getUTCFullYear();
  const isOfThisYear = (id = "") => parseTag(id)?.date === `${year}`;
  const dates = feed.entries.map((entry) => entry.published ?? entry.updated);
  // A day's leeway, as the publisher's year may have begun before UTC's.
  const isOlder = (date?: Date) => date !== undefined && date < new Date(Date.UTC(year - 1, 11, 31));
  const warning = (id: string, harm: string) =>
    `The id ${quote(id)} looks built from the current year. If so, ${harm} on 1 January. ${KEEP}`;

  if (own && isOfThisYear(own.text) && (dates.some(isOlder) || !dates.some(Boolean))) {
    report("id-from-year", own.place, warning(own.text, "this becomes another feed"));
  }
  const id = feed.entries.find((entry, index) => isOfThisYear(entry.id) && isOlder(dates[index]))?.id;
  if (id) report("id-from-year", places.get(id) ?? {}, warning(id, "every entry comes back as new"));
}

/** RSS's own ids are addresses by design, so only the formats that promise a permanent id are held to it. */
function checkAddress(own: Id | undefined, places: Map<string, Place>, feed: Feed, { report, url }: Context): void {
  const warning = (id: string, harm: string) =>
    `The id ${quote(shown(id))} looks built from the address. If so, ${harm} after a move. ${KEEP}`;
  const host = hostOf(own?.text);
  if (own && host && [url, feed.selfUrl, feed.siteUrl].map(hostOf).includes(host)) {
    report("id-from-address", own.place, warning(own.text, "readers take this for another feed"));
  }
  const id = feed.format === "atom" && feed.entries.find((entry) => hostOf(entry.id) && entry.id === entry.url)?.id;
  if (id) report("id-from-address", places.get(id) ?? {}, warning(id, "every entry comes back as new"));
}
