// Finds which of an import's entries are stored already.
import { addTo } from "../../groups.js";
import type { EntryFingerprint, KnownEntry } from "../../lifecycle/items.js";
import { matchEntries } from "../../lifecycle/matching.js";
import type { Head } from "./staging.js";

const wording = ({ title, url, published, bodyHash, hash }: EntryFingerprint) =>
  [title, url, published, bodyHash, hash].join("\n");

const lettersOf = ({ title }: EntryFingerprint) => title.replace(/[^\p{L}\p{N}]+/gu, "");

/** A link alone is too little where all else disagrees: many podcasts give every episode the same one. */
function isOther(head: Head, entry: KnownEntry): boolean {
  const otherDate = head.published !== null && entry.published !== null && head.published !== entry.published;
  return otherDate && lettersOf(head) !== lettersOf(entry) && !head.keys.some((key) => entry.keys.includes(key));
}

type Sought = Head & { starred: boolean };

/** Finds the stored entry that each of a source's entries is, for one feed. */
export function recognise(heads: Sought[], known: KnownEntry[]): Map<Sought, KnownEntry> {
  const matches = new Map<Sought, KnownEntry>();
  const byKey = new Map<string, KnownEntry>();
  const copies = new Map<string, KnownEntry[]>();
  // Of two that fit, the one that is not pruned comes last, and is taken.
  for (const entry of known.toSorted((a, b) => Number(b.pruned) - Number(a.pruned) || b.id - a.id)) {
    for (const key of entry.keys) byKey.set(key, entry);
    addTo(copies, wording(entry), entry);
  }
  for (const head of heads) {
    const same = head.marker ? byKey.get(head.marker) : copies.get(wording(head))?.pop();
    if (same) matches.set(head, same);
  }

  const taken = new Set(matches.values());
  const rest = heads.filter((head) => !matches.has(head));
  const free = known.filter((entry) => !taken.has(entry));
  for (const [head, entry] of matchEntries(rest, free, { whole: true })) {
    if (!isOther(head, entry)) matches.set(head, entry);
  }
  // A star or a tag needs its entry back, unless it was imported before and the user has since let it go.
  for (const [head, entry] of matches) {
    if ((head.starred || head.tagged) && entry.pruned && !entry.keys.includes(head.marker ?? "")) matches.delete(head);
  }
  return matches;
}
