import { computed } from "@preact/signals";
import type { Subscription } from "../../src/server/api/types.js";
import { reachable } from "../data/api.js";
import { feeds, lineage, notices, queries, unread, unreadByFolder } from "../data/feeds.js";
import { progress } from "../data/live.js";
import { countUnsent } from "../data/outbox.js";
import { prefer, preferences } from "../data/preferences.js";
import { reload } from "../reading/list.js";
import { folderPath, searchPath, view } from "../reading/view.js";
import {  Tool, ToolLink } from "../ui/controls.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { number, plural } from "../ui/format.js";
import { Icon, type IconName } from "../ui/icon.js";
import { refreshAll } from "./feed-actions.js";
import { address } from "./router.js";

const searches = computed(() => queries.value.filter((saved) => !saved.action));
/** The link of the row that is the present view. */
const here = computed(() => {
  const { kind, filter } = view.value ?? {};
  if (kind === "folder") return folderPath(filter?.folder ?? "");
  if (filter?.query && searches.value.some((saved) => saved.query === filter.query)) return searchPath(filter.query);
  return kind === "home" ? "/unread" : address.value.pathname;
});
const closed = computed(() => preferences.value.closedFolders);

type Line = { depth: number } & ({ folder: string } | { feed: Subscription });

const collator = new Intl.Collator(undefined, { numeric: true });

/** The tree of folders and feeds as rows: folders first, and nothing from inside a closed one. */
const lines = computed(() => {
  const tree = new Map([["", { folders: new Set<string>(), feeds: [] as Subscription[] }]]);
  for (const feed of feeds.value) {
    let parent = "";
    for (const folder of lineage(feed.folder)) {
      tree.get(parent)?.folders.add(folder);
      if (!tree.has(folder)) tree.set(folder, { folders: new Set(), feeds: [] });
      parent = folder;
    }
    tree.get(parent)?.feeds.push(feed);
  }
  const below = (parent: string, depth: number): Line[] => {
    const { folders = [], feeds = [] } = tree.get(parent) ?? {};
    return [
      ...[...folders]
        .filter(Boolean)
        .sort(collator.compare)
        .flatMap((folder) => [{ folder, depth }, ...(closed.value.includes(folder) ? [] : below(folder, depth + 1))]),
      ...feeds.sort((a, b) => collator.compare(a.title, b.title)).map((feed) => ({ feed, depth })),
    ];
  };
  return below("", 0);
});

interface SourceProps {
  href: string;
  name: string;
  current: boolean;
  count?: number;
  icon?: IconName;
  depth?: number;
  feedId?: number;
  state?: "pause" | "check" | "alert";
  folder?: string;
  open?: boolean;
}

const states = { pause: "Paused", check: "Finished", alert: "Not working" };

/** Its props are plain values, so that a mark draws one row again and not thousands. */
function Source({ href, name, current, count, icon, depth = 0, feedId, state, folder, open }: SourceProps) {
  const toggle = () =>
    prefer({
      closedFolders: open ? [...closed.peek(), folder ?? ""] : closed.peek().filter((other) => other !== folder),
    });
  return (
    <li class="source" style={{ "--depth": depth }}>
      {folder && (
        <button type="button" aria-label={`Feeds in ${name}`} aria-expanded={open} onClick={toggle}>
          <Icon name="forward" />
        </button>
      )}
      <a
        href={href}
        aria-current={current && "page"}
        onClick={() => current && view.peek()?.kind !== "home" && reload({ quietly: true })}
      >
        {icon && <Icon name={icon} />}
        {feedId && <FeedIcon id={feedId} title={name} />}
        <span class="grow cut" dir="auto">
          {name}
        </span>
        {state && <span class="unseen">{states[state]}</span>}
        {state && <Icon name={state} class={state === "alert" ? "state warn" : "state soft"} />}
        {count ? <span class="count">{number(count)}</span> : null}
      </a>
    </li>
  );
}

const link = (href: string) => ({ href, current: href === here.value });

function stateOf({ status, lastError }: Subscription) {
  if (status === "paused") return "pause";
  if (status === "finished") return "check";
  return status !== "active" || lastError ? "alert" : undefined;
}

function Tree() {
  return (
    <ul>
      {lines.value.map((line) => {
        if ("folder" in line) {
          const { folder, depth } = line;
          const name = folder.slice(folder.lastIndexOf("/") + 1);
          const open = !closed.value.includes(folder);
          return (
            <Source
              key={folder}
              {...link(folderPath(folder))}
              {...{ name, depth, folder, open }}
              count={unreadByFolder.value.get(folder)}
            />
          );
        }
        const { feed, depth } = line;
        return (
          <Source
            key={feed.id}
            {...link(`/feed/${feed.id}`)}
            name={feed.title}
            depth={depth}
            feedId={feed.id}
            state={stateOf(feed)}
            count={unread.value.get(feed.id)}
          />
        );
      })}
    </ul>
  );
}

function Activity() {
  const { done = 0, total = 0 } = progress.value ?? {};
  const waiting = reachable.value ? 0 : countUnsent();
  const offline = waiting ? `Offline · ${plural(waiting, "mark")} to send` : "Offline";
  const text = !reachable.value ? offline : total ? `Checked ${number(done)} of ${number(total)}` : "";
  return text ? <p class="activity cut">{text}</p> : null;
}

const Refresh = () => (
  <Tool
    icon="refresh"
    label="Check all feeds now"
    shortcut="r"
    class={progress.value ? "busy" : ""}
    onClick={refreshAll}
  />
);

export function Sidebar() {
  return (
    <nav class="pane sidebar" aria-label="Feeds">
      <div class="bar">
        <span class="brand grow">
          <img src="/icon.svg" alt="" width="24" height="24" />
          Godwit
        </span>
        <Refresh />
        <ToolLink icon="add" label="Add feeds" href="/add" />
      </div>
      <div class="scroll">
        <ul>
          <Source {...link("/unread")} icon="unread" name="Unread" count={unreadByFolder.value.get("")} />
          <Source {...link("/starred")} icon="star" name="Starred" />
          <Source {...link("/all")} icon="all" name="All entries" />
          <Source {...link("/search")} icon="search" name="Search" />
          {searches.value.map(({ id, name, query }) => <Source key={id} {...link(searchPath(query))} icon="saved" name={name} />)}
{notices.value.length > 0 && (
            <Source {...link("/notices")} icon="alert" name="Notices" count={notices.value.length} />
          )}
        </ul>
        {feeds.value.length > 0 && <h2>Feeds</h2>}
        <Tree />
      </div>
      <Activity /><footer><a href="/subscriptions"><Icon name="feeds" />Manage feeds</a><a href="/settings"><Icon name="settings" />Settings</a>
      </footer>
    </nav>
  );
}
