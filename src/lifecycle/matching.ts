import { DAY } from "../duration.js";
import { addTo, groupBy } from "../groups.js";
import { type Known, type Sought, type Traces, textClue, twinKeyOf } from "./items.js";

export interface Evidence {
  /** The items are all that the feed lists, so a stored entry that is not among them may have changed its key. */
  whole: boolean;
  /** They come from another address or under another feed id, so an id like "1" may belong to another entry. */
  elsewhere?: boolean;
}

/** What two entries must have in common. Nothing where an entry lacks a part of it. */
type Clue = (entry: Traces) => string | null | false;

const TRACKING = /^(utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_hs(enc|mi)|mkt_tok|ref_src)(=|$)/i;

function plainUrl(url: string): string {
  const [, path = "", query = "", fragment = ""] = /^(?:https?:)?([^?#]*)\??([^#]*)(.*)$/is.exec(url) ?? [];
  return `${path}?${query.split("&").filter((parameter) => !TRACKING.test(parameter))}${fragment}`;
}

const dated = (entry: Traces, rest: string) => entry.published !== null && rest && `${entry.published}\n${rest}`;
const urlAndTitle: Clue = (entry) => entry.url && entry.title && `${plainUrl(entry.url)}\n${entry.title}`;

/** Strongest first, so that a weak clue only sees what the strong ones have left. */
const CHANGED_KEY: Clue[] = [
  (entry) => dated(entry, entry.title && `${entry.title}\n${entry.bodyHash}`),
  (entry) => dated(entry, urlAndTitle(entry) || ""),
  (entry) => dated(entry, entry.title),
  (entry) => dated(entry, entry.bodyHash),
  (entry) => entry.published === null && urlAndTitle(entry),
];

/** Other readers make up dates and rewrite bodies. */
const IMPORTED: Clue[] = [urlAndTitle, (entry) => entry.url && plainUrl(entry.url), (entry) => entry.enclosure];

/** Finds the stored entry that each item is. In doubt it finds none: a doubled entry annoys, a swallowed one is lost. */
export function matchEntries<Item extends Sought>(items: Item[], known: Known[], evidence: Evidence): Map<Item, Known> {
  const matches = new Map<Item, Known>();
  const taken = new Set<Known>();
  const pair = (item: Item, entry: Known) => {
    if (matches.has(item) || taken.has(entry)) return;
    matches.set(item, entry);
    taken.add(entry);
  };
  const left = (some: Item[], entries: Known[]): [Item[], Known[]] => [
    some.filter((item) => !matches.has(item)),
    entries.filter((entry) => !taken.has(entry)),
  ];

  const byKey = new Map<string | undefined, Known[]>();
  for (const entry of known) for (const key of entry.keys) addTo(byKey, key, entry);
  for (const [key, group] of groupBy(items, (item) => item.keys.find((own) => byKey.has(own)))) {
    const entries = standing(byKey.get(key) ?? []);
    const item = group[0];
    const entry = entries[0];
    if (!entry) continue;
    if (group.length === 1 && entries.length === 1) {
      if (!reusesKey(item, entry, evidence)) pair(item, entry);
      continue;
    }
    // Several items have had this key, so it alone names none of them.
    const byHash = groupBy(entries, (other) => other.hash || null);
    for (const sharer of group) for (const other of byHash.get(sharer.hash) ?? []) pair(sharer, other);
    pairUnique(...left(group, entries), (one) => dated(one, `${one.url}\n${one.title}`), pair);
    const unlessNews = (sharer: Item, other: Known) => {
      if (!isLater(sharer, other) || sharer.bodyHash === other.bodyHash) pair(sharer, other);
    };
    if (item.keyedBy === "id") pairUnique(group, entries, (one) => `${one.url}\n${one.title}`, pair);
    pairUnique(group, entries, item.keyedBy === "id" ? (one) => one.url : textClue, unlessNews);
  }
  if (!evidence.whole || matches.size === items.length || taken.size === known.length) return matches;

  for (const item of items) {
    const [twin, another] = matches.has(item) ? [] : (byKey.get(twinKeyOf(item)) ?? []);
    if (twin && !another && !reusesKey(item, twin, evidence)) pair(item, twin);
  }
  for (const clue of CHANGED_KEY) pairUnique(...left(items, known), clue, pair);
  if (known.some((entry) => !entry.hash) || items.some((item) => !item.hash)) {
    for (const clue of IMPORTED)
      pairUnique(
        items,
        known,
        clue,
        (item, entry) => (item.hash && entry.hash) || isOtherPost(item, entry) || pair(item, entry),
      );
  }
  return matches;
}

/** Without the tombstones of entries that an imported star has brought back. */
function standing(entries: Known[]): Known[] {
  if (entries.length < 2) return entries;
  const nameOf = ({ url, title, published }: Known) => `${url}\n${title}\n${published}`;
  const live = new Set(entries.filter(({ pruned }) => !pruned).map(nameOf));
  return entries.filter((entry) => !entry.pruned || !live.has(nameOf(entry)));
}

/** Whether a document's item is not this imported entry. Readers shift dates, but never to long before the stated one. */
function isOtherPost({ entry, title }: Sought, imported: Known): boolean {
  if (!entry?.published || imported.published === null) return false;
  const later = entry.published.getTime() - imported.published;
  return later > DAY || (later < -DAY && title !== imported.title);
}

/** Whether an item was published at another time. A time of last change, which any edit moves, says nothing. */
function isLater(item: Sought, known: Known): boolean {
  const onlyRevised = item.keyedBy === "id" && item.entry !== undefined && !item.entry.published;
  return !onlyRevised && item.published !== null && known.published !== null && item.published !== known.published;
}

/** Whether an item is news although a stored entry has its key. Taking it for an edit would overwrite that entry. */
function reusesKey(item: Sought, entry: Known, { elsewhere }: Evidence): boolean {
  const newTitle = item.title !== entry.title;
  if (item.keyedBy === "url") return newTitle && isLater(item, entry);
  if (item.keyedBy === "text") return item.bodyHash !== entry.bodyHash && isLater(item, entry);
  // Episodes often have no link, or all the same one.
  const place = item.url === entry.url && item.enclosure && entry.enclosure ? "enclosure" : "url";
  const tied = (trace: keyof Traces) => Boolean(item[trace]) && item[trace] === entry[trace];
  if (!newTitle || tied(place) || tied("published") || tied("bodyHash")) return false;
  if (elsewhere && !tied("url")) return true;
  return item[place] !== null && entry[place] !== null && isLater(item, entry);
}

function pairUnique<Item extends Traces>(
  items: Item[],
  known: Known[],
  clue: Clue,
  pair: (item: Item, entry: Known) => unknown,
): void {
  if (items.length === 0 || known.length === 0) return;
  const byClue = groupBy(known, clue);
  for (const [text, [item, secondItem]] of groupBy(items, clue)) {
    const [entry, secondEntry] = byClue.get(text) ?? [];
    if (text && entry && !secondItem && !secondEntry) pair(item, entry);
  }
}
