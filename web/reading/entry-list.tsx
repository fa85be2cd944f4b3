import { useEffect, useLayoutEffect } from "preact/hooks";
import type { EntrySummary } from "../../src/server/api/types.js";
import { diverted, reachable } from "../data/api.js";
import { feeds, feedsById, notices, unread, unreadByFolder } from "../data/feeds.js";
import { is } from "../data/marks.js";
import { refusal } from "../data/outbox.js";
import { prefer, preferences } from "../data/preferences.js";
import { NoticeCard } from "../shell/notice.js";
import { withParameter } from "../shell/router.js";
import { Back, Button, Empty, Loading, Tool, ToolLink } from "../ui/controls.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { number, plural, shortDate } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { REM, useWindow } from "../ui/window.js";
import { Highlighted } from "./highlight.js";
import { arrivals, canHideRead, edition, list, loadMore, markAllRead, reload } from "./list.js";
import { place } from "./open.js";
import { SaveSearch, SearchBox, SearchHelp } from "./search.js";
import { excerptOf } from "./snippet.js";
import { dateOf, openId, type View } from "./view.js";

const ROW_HEIGHT = 6.375 * REM;
/** Once the user scrolls, the next page is asked for this many rows before the end. */
const LOOKAHEAD = 250;

export function titleOf({ kind, filter }: View) {
  if (kind === "feed") return feedsById.value.get(filter.feed ?? 0)?.title ?? list.value.items[0]?.feedTitle ?? "Feed";
  if (kind === "folder") return filter.folder?.replaceAll("/", " / ") || "No folder";
  return { home: "Unread", unread: "Unread", starred: "Starred", all: "All entries", search: "Search" }[kind];
}

function Row({ entry, index }: { entry: EntrySummary; index: number }) {
  const feedTitle = feedsById.value.get(entry.feedId)?.title ?? entry.feedTitle;
  const excerpt = excerptOf(entry);
  const [read, starred] = [is("read", entry), is("starred", entry)];
  return (
    <li
      style={{ height: `${ROW_HEIGHT}px`, top: `${index * ROW_HEIGHT}px` }}
      aria-posinset={index + 1}
      aria-setsize={-1}
    >
      <a
        class={read ? "entry" : "entry unread"}
        href={withParameter("entry", entry.id)}
        data-replace={openId.value ? "" : undefined}
        aria-current={openId.value === entry.id}
      >
        <span class="origin">
          <FeedIcon id={entry.feedId} title={feedTitle} />
          <span class="grow cut" dir="auto">
            {feedTitle}
          </span>
          {starred && <Icon name="star" />}
          <time dateTime={dateOf(entry)}>{shortDate(dateOf(entry))}</time>
        </span>
        <span class="words" dir="auto">
          <strong class={entry.title ? "" : "untitled"}>
            <Highlighted text={entry.title || excerpt || "Untitled"} field={entry.title ? "title" : "text"} />
          </strong>
          {entry.title && <Highlighted text={excerpt} field="text" />}
        </span>
        <span class="unseen">{[!read && "Unread", starred && "Starred"].filter(Boolean).join(", ")}</span>
      </a>
    </li>
  );
}

function Nothing({ view }: { view: View }) {
  const { source, problem, cursor } = list.value;
  if (source === "loading" || cursor) return <Loading />;
  if (problem)
    return (
      <Empty icon="alert" title="Couldn’t list the entries" action={<Button onClick={reload}>Try again</Button>}>
        {problem}
      </Empty>
    );
  if (view.filter.query === "") return <SearchHelp />;
  if (source === "device")
    return (
      <Empty icon="offline" title="None of this is on the device">
        Unread and starred entries are kept for reading offline.
      </Empty>
    );
  if (view.kind === "search")
    return (
      <Empty icon="search" title="Nothing found">
        Search finds whole words. Try fewer, or join them with OR.
      </Empty>
    );
  if (view.kind === "starred")
    return (
      <Empty icon="star" title="No stars yet">
        Star an entry to find it here, even after its feed is gone.
      </Empty>
    );
  if (!feeds.value.length) {
    return (
      <Empty
        icon="feeds"
        title="No feeds yet"
        action={
          <a class="button primary" href="/add">
            Add feeds
          </a>
        }
      >
        Follow a site, or bring your feeds from another reader.
      </Empty>
    );
  }
  if (view.filter.unread)
    return (
      <Empty icon="check" title="All read">
        New entries will appear here as they arrive.
      </Empty>
    );
  return <Empty icon="feeds" title="No entries" />;
}

function Rows({ view }: { view: View }) {
  const { box, start, end, reveal } = useWindow(ROW_HEIGHT);
  const { items, cursor } = list.value;

  useLayoutEffect(() => void box.current?.scrollTo(0, 0), [edition.value]);
  useEffect(() => {
    if (end + (start ? LOOKAHEAD : 0) > items.length) void loadMore();
  }, [end, cursor, reachable.value]);
  useLayoutEffect(() => reveal(place.peek()), [openId.value]);

  return (
    <div class="scroll" ref={box}>
      {items.length ? (
        <ul class="entries" aria-label="Entries" style={{ height: `${items.length * ROW_HEIGHT}px` }}>
          {items.slice(start, end).map((entry, offset) => (
            <Row key={entry.id} entry={entry} index={start + offset} />
          ))}
        </ul>
      ) : (
        <Nothing view={view} />
      )}
    </div>
  );
}

function Heading({ view }: { view: View }) {
  const { feed, folder } = view.filter;
  const count = feed ? unread.value.get(feed) : unreadByFolder.value.get(folder ?? "");
  const isKnown = feed ? feedsById.value.has(feed) : feeds.value.length > 0;
  return (
    <div class="grow">
      <h1 class="cut" dir="auto">
        {titleOf(view)}
      </h1>
      {view.kind !== "starred" && isKnown && <p>{count ? `${number(count)} unread` : "All read"}</p>}
    </div>
  );
}

function Connection() {
  if (!reachable.value) {
    return (
      <p class="strip">
        <Icon name="offline" />
        {diverted.value ? (
          <a href="/reconnect">Sign in again to go online</a>
        ) : (
          "Offline. Your marks will be sent later."
        )}
      </p>
    );
  }
  if (refusal.value) return <p class="strip bad">Your marks wait on this device. {refusal.value}</p>;
  if (list.value.source !== "device") return null;
  return (
    <p class="strip">
      <Icon name="check" />
      <span class="grow">Back online.</span>
      <button type="button" onClick={() => reload()}>
        Show everything
      </button>
    </p>
  );
}

function Status({ view }: { view: View }) {
  const feed = feedsById.value.get(view.filter.feed ?? 0);
  const own = notices.value.filter((notice) => notice.feedId === feed?.id);
  const trouble = feed?.stoppedBecause ?? feed?.lastError;
  return (
    <>
      <Connection />
      {own.length > 0 && (
        <div class="list-notices">
          {own.map((notice) => (
            <NoticeCard key={notice.id} notice={notice} />
          ))}
        </div>
      )}
      {trouble && !own.length && <p class="strip">{trouble}</p>}
      {view.filter.unread && reachable.value && notices.value.length > 0 && (
        <p class="strip">
          <Icon name="alert" class="warn" />
          <a href="/notices">{plural(notices.value.length, "notice")} about your feeds</a>
        </p>
      )}
    </>
  );
}

export function EntryList({ view }: { view: View }) {
  const { hideRead } = preferences.value;
  const { feed, folder } = view.filter;
  return (
    <section class="pane list" aria-label="List">
      <header class="bar">
        <Back to="/" />
        {view.kind === "search" ? <SearchBox query={view.filter.query ?? ""} /> : <Heading view={view} />}
        {view.filter.query && <SaveSearch query={view.filter.query} />}
        {feed && <ToolLink icon="info" label="About this feed" href={`/subscriptions/${feed}`} />}
        {folder && (
          <ToolLink icon="info" label="About this folder" href={`/subscriptions?${new URLSearchParams({ folder })}`} />
        )}
        {canHideRead(view) && (
          <Tool
            icon="filter"
            label="Hide read entries"
            pressed={hideRead}
            onClick={() => prefer({ hideRead: !hideRead })}
          />
        )}
        <Tool
          icon="sweep"
          label="Mark all read"
          shortcut="Shift+A"
          disabled={!list.value.items.length}
          onClick={markAllRead}
        />
      </header>
      <Status view={view} />
      <div class="arrivals" role="status">
        {arrivals.value > 0 && (
          <Button class="primary" onClick={() => reload({ quietly: true })}>
            {plural(arrivals.value, "new entry", "new entries")}
          </Button>
        )}
      </div>
      <Rows view={view} />
    </section>
  );
}
