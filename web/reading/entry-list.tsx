import { diverted, reachable } from "../data/api.js";
import { feeds, feedsById, notices, unread } from "../data/feeds.js";
import { is } from "../data/marks.js";
import { refusal } from "../data/outbox.js";
import { prefer, preferences } from "../data/preferences.js";
import { NoticeCard } from "../shell/notice.js";
import { Back, Button, Empty, Loading, Tool, ToolLink } from "../ui/controls.js";
import { number, plural } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { useLoad } from "../ui/load.js";
import { showsCards, toggleCards, viewFeeds } from "./cards.js";
import { listKept } from "./kept.js";
import { arrivals, canHideRead, list, reload, titleOf } from "./list.js";
import { markAllRead } from "./mark-all.js";
import { Rows } from "./rows.js";
import { SaveSearch, SearchBox, SearchHelp, SearchStatus } from "./search.js";
import { EditTag } from "./tags.js";
import type { View } from "./view.js";

function Nothing({ view }: { view: View }) {
  const { source, problem, cursor } = list.value;
  if (source === "loading" || cursor) return <Loading />;
  if (problem)
    return (
      <Empty icon="alert" title="Couldn’t list the entries" about={problem}>
        <Button onClick={reload}>Try again</Button>
      </Empty>
    );
  if (view.filter.query === "") return <SearchHelp />;
  if (source === "device")
    return (
      <Empty
        icon="offline"
        title="None of this is on the device"
        about="Unread, starred and tagged entries are kept for reading offline."
      />
    );
  if (view.kind === "search")
    return (
      <Empty
        icon="search"
        title="Nothing found"
        about="Search finds whole words. Try fewer, end one with *, or join them with OR."
      />
    );
  if (view.kind === "starred")
    return (
      <Empty icon="star" title="No stars yet" about="Star an entry to find it here, even after its feed is gone." />
    );
  if (view.kind === "tag") return <Empty icon="tag" title="No entry has this tag" />;
  if (!feeds.value.length) {
    return (
      <Empty icon="feeds" title="No feeds yet" about="Follow a site, or bring your feeds from another reader.">
        <a class="button primary" href="/add">
          Add feeds
        </a>
      </Empty>
    );
  }
  if (view.filter.unread)
    return <Empty icon="check" title="All read" about="New entries will appear here as they arrive." />;
  return <Empty icon="feeds" title="No entries" />;
}

/** Offline, the count must not promise more than the list can show. */
function UnreadCount({ view, count }: { view: View; count: number }) {
  const isPartial = !reachable.value || list.value.source === "device";
  const kept = useLoad(async () => (isPartial ? listKept(view.filter, "newest") : undefined), [isPartial, view]).value;
  const here = kept?.filter((entry) => !is("read", entry)).length ?? count;
  return (
    <p>
      {isPartial && here < count
        ? `${number(here)} of ${number(count)} unread on this device`
        : `${number(count)} unread`}
    </p>
  );
}

function Heading({ view }: { view: View }) {
  const { feed } = view.filter;
  const counted = canHideRead(view)
    ? viewFeeds.value
    : feeds.value.filter(({ quiet }) => !quiet || !view.filter.unread);
  const count = counted.reduce((sum, { id }) => sum + (unread.value.get(id) ?? 0), 0);
  const isKnown = feed ? feedsById.value.has(feed) : feeds.value.length > 0;
  return (
    <div class="grow">
      <h1 class="cut" dir="auto">
        {titleOf(view)}
      </h1>
      {view.kind !== "starred" &&
        view.kind !== "tag" &&
        isKnown &&
        (count ? <UnreadCount view={view} count={count} /> : <p>All read</p>)}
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
      {view.filter.query && <SearchStatus query={view.filter.query} />}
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
  const { feed, folder, tag } = view.filter;
  return (
    <section class="pane list" aria-label="List">
      <header class="bar">
        <Back to="/" />
        {view.kind === "search" ? <SearchBox query={view.filter.query ?? ""} /> : <Heading view={view} />}
        {view.filter.query && <SaveSearch query={view.filter.query} />}
        {tag && <EditTag tag={tag} />}
        {feed && <ToolLink icon="info" label="About this feed" href={`/subscriptions/${feed}`} />}
        {folder && (
          <ToolLink icon="info" label="About this folder" href={`/subscriptions?${new URLSearchParams({ folder })}`} />
        )}
        {viewFeeds.value.length > 0 && (
          <Tool icon="cards" label="Show as cards" pressed={showsCards.value} onClick={toggleCards} />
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
      <Rows view={view}>
        <Nothing view={view} />
      </Rows>
    </section>
  );
}
