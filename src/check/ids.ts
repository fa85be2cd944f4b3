import type { Feed } from "../formats/model.js";
import { parseTag, validateTag } from "../formats/write/tag.js";
import { isIri } from "../formats/write/values.js";
import type { Context } from "./dates.js";
import { type Place, quote, shown } from "./finding.js";

export interface Id {
  value: string;
  place: Place;
}

/** The ids of a document, where they stand. */
export interface Ids {
  feed?: Id;
  entries: Id[];
}

const KEEP = "Keep the present value, but store it instead of computing it.";

export const hostOf = (url: string | undefined): string | undefined =>
  url && /^https?:/i.test(url) && URL.canParse(url) ? new URL(url).host : undefined;

export function checkIds(ids: Ids, feed: Feed, url: string | undefined, context: Context): void {
  const { report, now } = context;
  for (const { value, place } of ids.feed ? [ids.feed, ...ids.entries] : ids.entries) {
    if (/^tag:/i.test(value)) {
      const faults = validateTag(value, { now });
      if (faults.length > 0)
        report(
          "invalid-tag",
          place,
          `${quote(value)} is not a valid tag URI. ${faults.join(" ")} Mend only new ids: a changed one comes back as new.`,
        );
    } else if (/^urn:uuid:(?![\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$)/i.test(value)) {
      report(
        "invalid-tag",
        place,
        `${quote(value)} is not a valid UUID. Mend only new ids: a changed one comes back as new.`,
      );
    } else if (feed.format === "atom" && !isIri(value)) {
      report(
        "invalid-id",
        place,
        `The id ${quote(value)} is not an absolute URI. Use one like tag:example.org,2024:post/9.`,
      );
    }
  }
  const first = new Map<string, Place>();
  for (const { value, place } of ids.entries) {
    const earlier = first.get(value);
    if (!earlier) first.set(value, place);
    else {
      const where = earlier.path ?? `line ${earlier.line}`;
      const harm = "Readers show only one of the two. Give each entry an id of its own.";
      report("duplicate-id", place, `The id ${quote(value)} is repeated from ${where}. ${harm}`);
    }
  }
  checkYear(ids, feed, first, context);
  checkAddress(ids, feed, url, first, context);
}

/** A tag of this year on something older than this year suggests a template that asks the clock. */
function checkYear(ids: Ids, feed: Feed, places: Map<string, Place>, { report, now }: Context): void {
  const year = now.getUTCFullYear();
  const isOfThisYear = (id = "") => parseTag(id)?.date === `${year}`;
  const dates = feed.entries.map((entry) => entry.published ?? entry.updated);
  // A day's leeway, as the publisher's year may have begun before UTC's.
  const isOlder = (date?: Date) => date !== undefined && date < new Date(Date.UTC(year - 1, 11, 31));
  const warn = (id: string, place: Place, harm: string) =>
    report(
      "id-from-year",
      place,
      `The id ${quote(id)} looks built from the current year. If so, ${harm} on 1 January. ${KEEP}`,
    );

  if (ids.feed && isOfThisYear(ids.feed.value) && (dates.some(isOlder) || !dates.some(Boolean))) {
    warn(ids.feed.value, ids.feed.place, "this becomes another feed");
  }
  const id = feed.entries.find((entry, index) => isOfThisYear(entry.id) && isOlder(dates[index]))?.id;
  if (id) warn(id, places.get(id) ?? {}, "every entry comes back as new");
}

/** RSS's own ids are addresses by design, so only the formats that promise a permanent id are held to it. */
function checkAddress(
  ids: Ids,
  feed: Feed,
  url: string | undefined,
  places: Map<string, Place>,
  { report }: Context,
): void {
  const warn = (id: string, place: Place, harm: string) =>
    report(
      "id-from-address",
      place,
      `The id ${quote(shown(id))} looks built from the address. If so, ${harm} after a move. ${KEEP}`,
    );
  const host = hostOf(ids.feed?.value);
  if (ids.feed && host && [url, feed.selfUrl, feed.siteUrl].some((address) => hostOf(address) === host)) {
    warn(ids.feed.value, ids.feed.place, "readers take this for another feed");
  }
  const id = feed.format === "atom" && feed.entries.find((entry) => hostOf(entry.id) && entry.id === entry.url)?.id;
  if (id) warn(id, places.get(id) ?? {}, "every entry comes back as new");
}
