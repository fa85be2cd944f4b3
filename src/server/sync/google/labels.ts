// A label is a folder or a tag. Where both have the same name, it is the folder.
import { invalid } from "../../../errors.js";
import { cleanTag } from "../../../reader/tags/names.js";
import type { EntryFilter } from "../../../reader/types.js";
import { foldersOf } from "../app-view.js";
import type { Call } from "../call.js";
import { feedOf, folderOf, isLabel, stateFilter, stateOf } from "./ids.js";

/** The tags that apps can list. */
export async function listedTags({ reader }: Call, folders: string[]) {
  return (await reader.tags.list()).filter(({ name }) => !folders.includes(name));
}

export async function isTag({ reader }: Call, label: string): Promise<boolean> {
  if ((await reader.entryIds({ tag: label, limit: 1 })).items.length === 0) return false;
  return !foldersOf(await reader.feeds()).includes(label);
}

/** A stream's entries. Null for none. */
export async function filterOf(call: Call, stream: string): Promise<EntryFilter | null> {
  if (stream.startsWith("feed/")) return { feed: feedOf(stream) };
  if (stateOf(stream)) return stateFilter(stateOf(stream));
  if (!isLabel(stream)) throw invalid("A stream is feed/ID, user/-/label/NAME or user/-/state/com.google/STATE.");
  const name = folderOf(stream) ?? null;
  return name && (await isTag(call, name)) ? { tag: name } : { folder: name };
}

/** The tags among the labels and states of an `edit-tag`. A long name is cut, as apps retry a refused change for ever. */
export const tagsAmong = (ids: string[]): string[] =>
  ids.flatMap((id) => (isLabel(id) && cleanTag(folderOf(id) ?? "")) || []);
