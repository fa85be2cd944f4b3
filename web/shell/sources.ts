import { computed } from "@preact/signals";
import { groupBy } from "../../src/groups.js";
import { isRule } from "../../src/model/rule.js";
import type { Subscription } from "../../src/server/api/types.js";
import { feeds, feedsById, folders, lineage, notices, queries } from "../data/feeds.js";
import { prefer, preferences } from "../data/preferences.js";
import { tags } from "../data/tags.js";
import { folderPath, searchPath, tagPath, view } from "../reading/view.js";
import type { IconName } from "../ui/icon.js";
import { address } from "./router.js";

/** A row of the sidebar. Without `href`, it is a heading. */
export interface Source {
  name: string;
  href?: string;
  icon?: IconName;
  depth?: number;
  feed?: Subscription;
  folder?: string;
}

const collator = new Intl.Collator(undefined, { numeric: true });
const searches = computed(() => queries.value.filter((saved) => !isRule(saved)));
const chosen = computed(() => new Map(preferences.value.openFolders));

/** With more feeds than this, folders start closed: the first would push the others out of sight. */
const FEW_FEEDS = 50;

export const isOpen = (folder: string) => chosen.value.get(folder) ?? feeds.value.length <= FEW_FEEDS;
export const toggle = (folder: string) =>
  prefer({ openFolders: [...new Map(chosen.value).set(folder, !isOpen(folder))] });

/** Folders before feeds, and nothing from inside a closed folder. */
const tree = computed(() => {
  const foldersIn = groupBy(folders.value, (folder) => lineage(folder).at(-2) ?? "");
  const feedsIn = groupBy(feeds.value, (feed) => lineage(feed.folder).at(-1) ?? "");
  const below = (parent: string, depth: number): Source[] => {
    const folderRows = (foldersIn.get(parent) ?? [])
      .toSorted(collator.compare)
      .flatMap((folder) => [
        { name: folder.slice(folder.lastIndexOf("/") + 1), href: folderPath(folder), folder, depth },
        ...(isOpen(folder) ? below(folder, depth + 1) : []),
      ]);
    const feedRows = (feedsIn.get(parent) ?? [])
      .toSorted((a, b) => collator.compare(a.title, b.title))
      .map((feed) => ({ name: feed.title, href: `/feed/${feed.id}`, feed, depth }));
    return [...folderRows, ...feedRows];
  };
  return below("", 0);
});

export const sources = computed(() => {
  const rows: Source[] = [
    { name: "Unread", href: "/unread", icon: "unread" },
    { name: "Starred", href: "/starred", icon: "star" },
    { name: "All entries", href: "/all", icon: "all" },
    { name: "Search", href: "/search", icon: "search" },
  ];
  for (const { name, query } of searches.value) rows.push({ name, href: searchPath(query), icon: "saved" });
  if (notices.value.length) rows.push({ name: "Notices", href: "/notices", icon: "alert" });
  if (tags.value.length) rows.push({ name: "Tags" });
  for (const name of tags.value) rows.push({ name, href: tagPath(name), icon: "tag" });
  return tree.value.length ? rows.concat({ name: "Feeds" }, tree.value) : rows;
});

/** The link of the row that is the present view, or of the closed folder that hides its feed. */
export const here = computed(() => {
  const { kind, filter } = view.value ?? {};
  if (kind === "folder") return folderPath(filter?.folder ?? "");
  if (kind === "tag") return tagPath(filter?.tag ?? "");
  const hiding = lineage(feedsById.value.get(filter?.feed ?? 0)?.folder ?? null).find((folder) => !isOpen(folder));
  if (hiding) return folderPath(hiding);
  if (filter?.query && searches.value.some((saved) => saved.query === filter.query)) return searchPath(filter.query);
  return kind === "home" ? "/unread" : address.value.pathname;
});
