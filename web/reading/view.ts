import { computed } from "@preact/signals";
import type { EntryFilter, EntrySummary } from "../../src/server/api/types.js";
import { parameter, segments } from "../shell/router.js";

/** A list of entries, as an address names it. */
export interface View {
  kind: "home" | "unread" | "starred" | "all" | "feed" | "folder" | "tag" | "search";
  filter: EntryFilter;
}

function readView(): View | undefined {
  const [kind = "home", id = ""] = segments();
  switch (kind) {
    case "home":
    case "unread":
      return { kind, filter: { unread: true } };
    case "starred":
      return { kind, filter: { starred: true } };
    case "all":
      return { kind, filter: {} };
    case "feed":
      return /^[1-9]\d*$/.test(id) ? { kind, filter: { feed: Number(id) } } : undefined;
    case "folder":
      return { kind, filter: { folder: parameter("name") ?? "" } };
    case "tag":
      return { kind, filter: { tag: parameter("name") ?? "" } };
    case "search":
      return { kind, filter: { query: parameter("q")?.trim() ?? "" } };
  }
}

// By way of text, so that opening an entry does not count as a new view.
const viewText = computed(() => JSON.stringify(readView() ?? null));
export const view = computed((): View | null => JSON.parse(viewText.value));
export const openId = computed(() => (view.value && Number(parameter("entry"))) || undefined);

// A folder's name is a parameter, since a path would change names such as "..".
export const folderPath = (folder: string) => `/folder?${new URLSearchParams({ name: folder })}`;
export const tagPath = (tag: string) => `/tag?${new URLSearchParams({ name: tag })}`;
export const searchPath = (query: string) => `/search?${new URLSearchParams({ q: query })}`;

export const dateOf = (entry: EntrySummary) => entry.published ?? entry.arrived;
/** For places that need a name, also for an entry without a title. */
export const nameOf = (entry: EntrySummary) => entry.title || entry.excerpt.slice(0, 80) || "Untitled";
