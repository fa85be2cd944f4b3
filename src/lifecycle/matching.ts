// Finds the stored entry that each item is. In doubt it finds none: a doubled entry annoys, a swallowed one is lost.
import { DAY } from "../duration.js";
import { addTo, groupBy } from "../groups.js";
import { type KnownEntry, type Matchable, textClue, twinKeyOf } from "./items.js";
import { pairChangedKeys } from "./matching-new-keys.js";
import {
  type Clue,
  dated,
  dateShift,
  type Evidence,
  isHomePage,
  looseUrl,
  MOST_OF_A_DAY,
  Pairs,
  plainUrl,
} from "./pairing.js";
import { hasOtherFile, hasSameText, isRewrite, isShort, textOf } from "./text.js";

const encoded = (url: string) => plainUrl(URL.parse(url)?.href ?? url);

/** Other readers make up dates, percent-encode links and rewrite bodies. */
const IMPORTED: Clue[] = [
  ({ url, title }) => url && title && `${encoded(url)}\n${title}`,
  ({ url }) => url && encoded(url),
  ({ enclosure }) => enclosure,
  (entry) => entry.title && textOf(entry) && `${entry.title}\n${textOf(entry)}`,
];

const OTHER_SOURCE: Clue[] = [
  ({ url, title }) => url && `${looseUrl(url)}\n${title}`,
  ({ url }) => looseUrl(url),
  ({ title }) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim(),
];

/** A page gives only the day, in its own time zone. */
const isMuchLater = (item: Matchable, entry: KnownEntry) =>
  dateShift(item, entry) > 2 * DAY && !(item.title === entry.title && looseUrl(item.url) === looseUrl(entry.url));

export function matchEntries<Item extends Matchable>(
  items: Item[],
  known: KnownEntry[],
  evidence: Evidence,
): Map<Item, KnownEntry> {
  const pairs = new Pairs<Item>();
  const alone = items.length === 1 && (evidence.whole || evidence.listed === 1);
  const isEdit = (item: Item, entry: KnownEntry) => item.hash === entry.hash || !isNews(item, entry, alone, evidence);

  for (const clue of evidence.otherSource ? OTHER_SOURCE : [])
    pairs.addUnique(...pairs.free(items, known), clue, (item, entry) => !isMuchLater(item, entry));

  const byKey = new Map<string | undefined, KnownEntry[]>();
  for (const entry of known) for (const key of entry.keys) addTo(byKey, key, entry);
  for (const [key, group] of groupBy(items, (item) => item.keys.find((own) => byKey.has(own)))) {
    const entries = standing(byKey.get(key) ?? []);
    if (group.length > 1 || entries.length > 1) pairSharedKey(pairs, group, entries, isEdit);
    else if (entries[0] && isEdit(group[0], entries[0])) pairs.add(group[0], entries[0]);
  }
  if (!evidence.whole || pairs.size === items.length || pairs.size === known.length) return pairs;

  for (const item of items) {
    const [twin, another] = pairs.has(item) ? [] : (byKey.get(twinKeyOf(item)) ?? []);
    if (twin && !another && isEdit(item, twin)) pairs.add(item, twin);
  }
  pairChangedKeys(pairs, items, known, evidence);
  if (known.some((entry) => !entry.hash) || items.some((item) => !item.hash)) {
    for (const clue of IMPORTED)
      pairs.addUnique(items, known, clue, (item, entry) => !(item.hash && entry.hash) && !isOtherPost(item, entry));
  }
  return pairs;
}

/** Whether an item is news although a stored entry has its key. `alone`: it is the feed's only item. */
function isNews(item: Matchable, entry: KnownEntry, alone: boolean, { elsewhere }: Evidence): boolean {
  // Any edit moves `updated`, so that is no date of publication.
  const onlyUpdated = item.entry !== undefined && !item.entry.published;
  const shift = onlyUpdated ? 0 : dateShift(item, entry);
  const newTitle = item.title !== entry.title;
  const nextDay = newTitle && Math.abs(shift) >= MOST_OF_A_DAY;
  const otherFile = hasOtherFile(item, entry);
  const newLink = item.url !== null && entry.url !== null && plainUrl(item.url) !== plainUrl(entry.url);
  const sameDate = item.published !== null && item.published === entry.published;

  if (newTitle && !hasSameText(item, entry) && !sameDate) {
    // Nothing but the key is left to tie them.
    if ((newLink || otherFile) && shift !== 0) return true;
    if (elsewhere && (newLink || !item.url)) return true;
    // A daily edition may only fill in a template.
    if (nextDay && (alone || isShort(item))) return true;
  }
  if (!otherFile && !isRewrite(entry, item)) return false;
  if (nextDay || (shift > 0 && (alone || newLink))) return true;
  // A note without a title is not an edit of an article, nor the reverse.
  if (shift !== 0 && newTitle && !(item.title && entry.title)) return true;
  if (item.keyedBy === "text") return dateShift(item, entry) !== 0;
  if (!newTitle) return false;
  // Without dates to tell by, a key that is reused shows itself by being rewritten a second time.
  const again = Boolean(entry.stored?.edited) && !sameDate && onlyUpdated;
  if (again && alone && item.published === null) return true;
  if (item.keyedBy === "url") return isHomePage(item.url) || (onlyUpdated && dateShift(item, entry) >= MOST_OF_A_DAY);
  return (again && (newLink || (alone && dateShift(item, entry) >= MOST_OF_A_DAY))) || Boolean(elsewhere && newLink);
}

/** Several items have had this key, so it alone names none of them. */
function pairSharedKey<Item extends Matchable>(
  pairs: Pairs<Item>,
  items: [Item, ...Item[]],
  entries: KnownEntry[],
  isEdit: (item: Item, entry: KnownEntry) => boolean,
): void {
  const byHash = groupBy(entries, (entry) => entry.hash || null);
  for (const item of items) for (const entry of byHash.get(item.hash) ?? []) pairs.add(item, entry);
  const keepsText = (item: Item, entry: KnownEntry) => !isRewrite(entry, item) && !hasOtherFile(item, entry);
  const isRevised = (item: Item, entry: KnownEntry) =>
    isEdit(item, entry) && (dateShift(item, entry) === 0 || !item.entry?.published || keepsText(item, entry));
  const urlAndTitle: Clue = ({ url, title }) => `${url}\n${title}`;
  pairs.addUnique(...pairs.free(items, entries), (one) => dated(one, `${one.url}\n${one.title}`));
  if (items[0].keyedBy === "id") pairs.addUnique(items, entries, urlAndTitle, isEdit);
  pairs.addUnique(items, entries, items[0].keyedBy === "id" ? ({ url }) => url : textClue, isRevised);

  // Of a series at one address, such as a daily edition, only the latest is still being edited.
  const [item, another] = items;
  const latest = entries.reduce<KnownEntry | undefined>((a, b) => (a && a.id > b.id ? a : b), undefined);
  if (another || !latest || latest.url !== item.url || !keepsText(item, latest)) return;
  const sameDay = Math.abs(dateShift(item, latest)) < MOST_OF_A_DAY;
  if (
    item.title === latest.title
      ? sameDay || hasSameText(item, latest)
      : sameDay && item.bodyHash && item.published !== null
  )
    pairs.add(item, latest);
}

/** Without the tombstones of entries that an imported star has brought back. */
function standing(entries: KnownEntry[]): KnownEntry[] {
  if (entries.length < 2) return entries;
  const nameOf = ({ url, title, published }: KnownEntry) => `${url}\n${title}\n${published}`;
  const live = new Set(entries.filter(({ pruned }) => !pruned).map(nameOf));
  return entries.filter((entry) => !entry.pruned || !live.has(nameOf(entry)));
}

/** Whether a document's item is not this imported entry. Readers shift dates, but never to long before the stated one. */
function isOtherPost({ entry, title }: Matchable, imported: KnownEntry): boolean {
  if (!entry?.published || imported.published === null) return false;
  const later = entry.published.getTime() - imported.published;
  return later > DAY || (later < -DAY && title !== imported.title);
}
