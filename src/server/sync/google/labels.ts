// A label is a folder or a tag. Where both have the same name, it is the folder.
import { cleanTag } from "../../../reader/tags/names.js";
import type { EntryFilter } from "../../../reader/types.js";
import { foldersOf } from "../app-view.js";
import type { Call } from "../call.js";
import { folderOf, isLabel, streamFilter } from "./ids.js";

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
  const filter = streamFilter(stream);
  return filter?.folder && (await isTag(call, filter.folder)) ? { tag: filter.folder } : filter;
}

/** The tags among the labels and states of an `edit-tag`. A long name is cut, as apps retry a refused change for ever. */
export const tagsAmong = (ids: string[]): string[] =>
  ids.flatMap((id) => (isLabel(id) && cleanTag(folderOf(id) ?? "")) || []);
