// Recognises stored entries that a document lists under new keys, as after a new domain or blog engine.
import { groupBy } from "../groups.js";
import type { KnownEntry, Matchable } from "./items.js";
import {
  type Clue,
  dated,
  dateShift,
  type Evidence,
  isHomePage,
  MOST_OF_A_DAY,
  Pairs,
  pathOf,
  plainUrl,
} from "./pairing.js";
import { hasOtherFile, hasOtherPictures, hasSameText, haveLikeTitles, isRewrite, isShort, textOf } from "./text.js";

type Either = Matchable | KnownEntry;
type Accept = (item: Matchable, entry: KnownEntry) => boolean;

const titled = ({ title }: Either, rest: string | null) => title && rest && `${title}\n${rest}`;
const undated = (entry: Either, rest: string | null) => entry.published === null && rest;
const linkAndTitle = (entry: Either) => titled(entry, plainUrl(entry.url));
const pathAndTitle = (entry: Either) => titled(entry, pathOf(entry.url));

const saysNothingElse: Accept = (item, entry) =>
  (hasSameText(item, entry) || !item.bodyHash || !entry.bodyHash) && !hasOtherFile(item, entry);

/** Tells whether other entries on the same side have an entry's text or link, which then is no evidence. */
function repeats(sides: Either[][], field: "bodyHash" | "url"): (entry: Either) => boolean {
  const groups = sides.flatMap((side) => [...groupBy(side, (entry) => entry[field])]);
  const repeated = new Set(groups.flatMap(([value, entries]) => (value && entries.length > 1 ? value : [])));
  return (entry) => repeated.has(entry[field] ?? "");
}

/** Pairs what is still free. The strongest clues come first, so that a weak one sees only what they have left. */
export function pairChangedKeys<Item extends Matchable>(
  pairs: Pairs<Item>,
  items: Item[],
  known: KnownEntry[],
  { listed }: Evidence,
): void {
  const [unknown, unlisted] = pairs.free(items, known);
  const [repeatsText, repeatsLink] = [repeats([items, known], "bodyHash"), repeats([items, known], "url")];
  // By its hash and then by its words: a pruned entry has only the one, and a new engine keeps only the other.
  const byText = (clue: (entry: Either, text: string) => ReturnType<Clue>, accept: Accept): [Clue, Accept][] => [
    [(entry) => !repeatsText(entry) && clue(entry, entry.bodyHash), accept],
    [(entry) => !repeatsText(entry) && clue(entry, textOf(entry)), accept],
  ];
  // One item at a time may carry the same stock phrase as the one before it, or the same caption under another picture.
  const isNoStockPhrase: Accept = (item, entry) => {
    if (item.url === entry.url && !isHomePage(item.url)) return true;
    if (item.title !== entry.title && hasOtherPictures(item, entry)) return false;
    return !isShort(item) || !item.title || !entry.title || haveLikeTitles(item, entry);
  };

  const oneByOne: [Clue, Accept][] = [
    [
      (entry) => dated(entry, linkAndTitle(entry)),
      (item, entry) => !(repeatsLink(item) || isHomePage(item.url)) || !isRewrite(entry, item),
    ],
    [(entry) => !repeatsText(entry) && dated(entry, pathAndTitle(entry)), hasSameText],
    ...byText(dated, isNoStockPhrase),
    ...byText(
      (entry, text) => undated(entry, titled(entry, text)),
      () => true,
    ),
    [(entry) => undated(entry, linkAndTitle(entry)), (item, entry) => !isRewrite(entry, item)],
  ];
  const before = pairs.size;
  for (const [clue, accept] of oneByOne)
    pairs.addUnique(
      ...pairs.free(unknown, unlisted),
      clue,
      (item, entry) => accept(item, entry) && !hasOtherFile(item, entry),
    );
  if (unknown.length * 2 <= items.length) return;

  // Most keys are new. If most of those items pair off, the publisher has changed engines, and less evidence will do.
  const isSamePost: Accept = (item, entry) =>
    !hasOtherFile(item, entry) && (Math.abs(dateShift(item, entry)) < MOST_OF_A_DAY || !isShort(item));
  const allAtOnce: [Clue, Accept][] = [
    [(entry) => dated(entry, titled(entry, entry.bodyHash)), () => true],
    [(entry) => dated(entry, entry.title), () => true],
    ...byText(titled, isSamePost),
  ];
  const [restItems, restEntries] = pairs.free(unknown, unlisted);
  const trial = new Pairs<Item>();
  for (const [clue, accept] of allAtOnce) trial.addUnique(...trial.free(restItems, restEntries), clue, accept);
  for (const clue of [linkAndTitle, pathAndTitle])
    trial.addUnique(...trial.free(restItems, latestCopies(restEntries)), clue, saysNothingElse);
  pairShiftedDates(trial, ...trial.free(restItems, restEntries));
  const found = pairs.size - before + trial.size;
  if (found < 2 || found * 2 <= Math.min(unknown.length, listed ?? Infinity)) return;
  // Where the other posts kept their texts, a namesake with its own link and text is another post.
  const namesakes = new Set(
    [...trial].flatMap(([item, entry]) => (item.url !== entry.url && isRewrite(entry, item) ? item : [])),
  );
  const textsChanged = namesakes.size >= 3 && namesakes.size * 2 > found;
  for (const [item, entry] of trial) if (textsChanged || !namesakes.has(item)) pairs.add(item, entry);
}

/** Otherwise an entry that was doubled once would fit no item alone, and be doubled again at every poll. */
function latestCopies(entries: KnownEntry[]): KnownEntry[] {
  const copies = groupBy(
    entries,
    (entry) => `${pathAndTitle(entry) || entry.id}\n${entry.bodyHash}\n${entry.enclosure}`,
  );
  return [...copies.values()].map((group) => group.reduce((a, b) => (a.id > b.id ? a : b)));
}

/** Where the texts are no evidence, titles will do if three or more dates have all moved by one time zone. */
function pairShiftedDates<Item extends Matchable>(pairs: Pairs<Item>, items: Item[], entries: KnownEntry[]): void {
  const namesakes = new Pairs<Item>();
  namesakes.addUnique(items, entries, ({ title, published }) => published !== null && title, saysNothingElse);
  for (const [shift, group] of groupBy([...namesakes], ([item, entry]) => dateShift(item, entry))) {
    const dates = new Set(group.map(([{ published }]) => published));
    if (dates.size >= 3 && Math.abs(shift) < MOST_OF_A_DAY) for (const [item, entry] of group) pairs.add(item, entry);
  }
}
