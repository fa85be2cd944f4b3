// What a conversion has cost. It is found by reading the result back, so it cannot fall out of step with the writers.

import { groupBy } from "../../groups.js";
import type { Entry, Feed, UnknownElement } from "../model.js";
import { isRecord, type Json, jsonOrNone } from "../values.js";

export interface Loss {
  /** A field's path, such as `itunes.duration`, or an unknown element's name in angle brackets. */
  field: string;
  /** The number of entries that had it. Left out for a field of the feed itself. */
  entries?: number;
}

/** They describe the document, or follow from other fields. */
const PASSED_OVER = new Set(["format", "version", "warnings", "entries", "baseUrl", "unknownElements"]);
/** A format may hold these only shortened, as plain text, or as a hash. */
const REWRITTEN = ["id", "title", "description", "copyright", "summary", "content"] as const;

type Owner = Feed | Entry;
type Leaf = [path: string, value: string];
type Rewritten = (typeof REWRITTEN)[number];

function leavesOf(value: unknown, path: string): Leaf[] {
  if (value == null) return [];
  if (value instanceof Date) return [[path, value.toUTCString()]];
  if (typeof value !== "object") return [[path, `${value}`]];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, path));
  return Object.entries(value).flatMap(([key, inner]) =>
    !path && PASSED_OVER.has(key) ? [] : leavesOf(inner, path ? `${path}.${key}` : key),
  );
}

const identityOf = ({ name, namespace }: UnknownElement) => `${namespace} ${name.slice(name.indexOf(":") + 1)}`;

/** Takes one from the key's count, if any is left. */
function counter(keys: string[]): (key: string) => boolean {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count > 0;
  };
}

function differences(before: Owner, after: Owner): { leftOut: Set<string>; changed: Set<string> } {
  const kept = leavesOf(after, "");
  const hasPlace = counter(kept.map(([path]) => path));
  const groups = new Set(kept.map(([path]) => path.split(".")[0]));
  // A value may have gone to another field, as a summary does that becomes the content. A number proves nothing.
  const values = new Set(kept.map(([, value]) => value).filter((value) => !/^(?:\d+|true|false)$/.test(value)));
  const lost = leavesOf(before, "").filter(([path, value]) => !hasPlace(path) && !values.has(value));
  const leftOut = new Set(lost.map(([path]) => (groups.has(path.split(".")[0]) ? path : (path.split(".")[0] ?? ""))));

  const trees = after.unknownElements ?? [];
  const [isKept, isNamed] = [counter(trees.map(identityOf)), counter(trees.map(({ name }) => name))];
  for (const tree of before.unknownElements ?? []) {
    if (!isKept(identityOf(tree)) && !isNamed(tree.name)) leftOut.add(`<${tree.name}>`);
  }
  const [old, now]: Partial<Record<Rewritten, string>>[] = [before, after];
  const isChanged = (field: Rewritten) =>
    old?.[field] && now?.[field] && !values.has(old[field]) && old[field] !== now[field];
  return { leftOut, changed: new Set(REWRITTEN.filter(isChanged)) };
}

/** The fields of `source` that `result`, the same feed written and parsed again, lacks or holds in another form. */
export function findLosses(source: Feed, result: Feed): { leftOut: Loss[]; changed: Loss[] } {
  const ofFeed = differences(source, result);
  const ofEntries = source.entries.flatMap((entry, index) => {
    const written = result.entries[index];
    return written ? [differences(entry, written)] : [];
  });
  const list = (kind: "leftOut" | "changed") => {
    const fields = ofEntries.flatMap((one) => [...one[kind]]);
    return tally(ofFeed[kind], fields);
  };
  return { leftOut: list("leftOut"), changed: list("changed") };
}

function tally(ofFeed: Iterable<string>, ofEntries: string[]): Loss[] {
  const counted = [...groupBy(ofEntries, (field) => field)].map(([field, { length }]) => ({ field, entries: length }));
  return [...[...ofFeed].map((field) => ({ field })), ...counted];
}

const READ_OF_FEED =
  /^(?:version|title|description|(?:home_page|feed|next)_url|icon|favicon|language|authors?|hubs|expired|items|_godwit)$/;
const READ_OF_ITEM =
  /^(?:id|url|title|summary|content_(?:html|text)|date_(?:published|modified)|image|authors?|tags|attachments)$/;

/** The members of a JSON Feed, such as extensions, that `parseFeed` does not give. None where the JSON is broken. */
export function unreadFields(json: string): Loss[] {
  const feed = jsonOrNone(json);
  if (!isRecord(feed) || !Array.isArray(feed.items)) return [];
  const isUnread = (item: Json, key: string) =>
    !READ_OF_ITEM.test(key) && !(key === "external_url" && !item.url) && !(key === "banner_image" && !item.image);
  const ofFeed = Object.keys(feed).filter((key) => !READ_OF_FEED.test(key));
  const ofItems = feed.items.filter(isRecord).flatMap((item) => Object.keys(item).filter((key) => isUnread(item, key)));
  return tally(ofFeed, ofItems);
}
