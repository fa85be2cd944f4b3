import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { EntrySummary } from "../../src/server/api/types.js";
import { reachable } from "../data/api.js";
import { feedsById } from "../data/feeds.js";
import { is, mark, markedHere, placeIn, tagsOn } from "../data/marks.js";
import { preferences } from "../data/preferences.js";
import { withParameter } from "../shell/router.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { clock, shortDate } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { attempt } from "../ui/toast.js";
import { type Grid, REM, useWindow } from "../ui/window.js";
import { showsCards } from "./cards.js";
import { Highlighted } from "./highlight.js";
import { edition, list, loadMore } from "./list.js";
import { place } from "./open.js";
import { excerptOf } from "./snippet.js";
import { Thumbnail } from "./thumbnail.js";
import { dateOf, openId, type View } from "./view.js";

const ROW_HEIGHT = 6.375 * REM;
const CARD = { leastWidth: 16 * REM, textHeight: 4.75 * REM, pictureRatio: 10 / 16 };
/** Once the user scrolls, the next page is asked for this many entries before the end. */
const LOOKAHEAD = 250;

function cardGrid(width: number): Grid {
  const columns = Math.max(1, Math.floor(width / CARD.leastWidth));
  return { columns, rowHeight: Math.round((width / columns) * CARD.pictureRatio + CARD.textHeight) };
}

function Row({ entry, index, rowHeight, columns }: { entry: EntrySummary; index: number } & Grid) {
  const feedTitle = feedsById.value.get(entry.feedId)?.title ?? entry.feedTitle;
  const excerpt = excerptOf(entry);
  const [read, starred] = [is("read", entry), is("starred", entry)];
  const tags = tagsOn(entry);
  const played = placeIn(entry);
  return (
    <li
      style={{
        height: `${rowHeight}px`,
        top: `${Math.floor(index / columns) * rowHeight}px`,
        left: `${((index % columns) * 100) / columns}%`,
        width: `${100 / columns}%`,
      }}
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
          {played > 0 && <span class="played">{clock(played)} played</span>}
          {entry.alsoIn.length > 0 && <span class="also-in">in {entry.alsoIn.length + 1} feeds</span>}
          {tags.length > 0 && <Icon name="tag" class="tagged" />}
          {starred && <Icon name="star" />}
          <time dateTime={dateOf(entry)}>{shortDate(dateOf(entry))}</time>
        </span>
        <span class="words" dir="auto">
          <strong class={entry.title ? "" : "untitled"}>
            <Highlighted text={entry.title || excerpt || "Untitled"} field={entry.title ? "title" : "text"} />
          </strong>
          {entry.title && <Highlighted text={excerpt} field="text" />}
        </span>
        {entry.thumbnail && <Thumbnail key={entry.thumbnail} path={entry.thumbnail} />}
        <span class="unseen">{[!read && "Unread", starred && "Starred", ...tags].filter(Boolean).join(", ")}</span>
      </a>
    </li>
  );
}

/** Spares what the user has marked unread here, and episodes that have been begun. */
function markPassed(from: number, to: number) {
  const passed = list.value.items.slice(from, to).filter((entry) => !markedHere("read", entry.id) && !placeIn(entry));
  void attempt(() => mark(passed, "read", true));
}

/** The list's entries, as rows or as cards. `children` stand in while there are none. */
export function Rows({ view, children }: { view: View; children: ComponentChildren }) {
  // Looking through stars, tags or search results is not reading them.
  const marksPassed = preferences.value.readOnScroll && !["starred", "tag", "search"].includes(view.kind);
  const { box, start, end, reveal, scrollTo, ...grid } = useWindow(
    showsCards.value ? cardGrid : ROW_HEIGHT,
    marksPassed ? markPassed : undefined,
  );
  const { items, cursor } = list.value;

  useLayoutEffect(() => scrollTo(0), [edition.value]);
  useEffect(() => {
    if (end + (start ? LOOKAHEAD : 0) > items.length) void loadMore();
  }, [end, cursor, reachable.value]);
  useLayoutEffect(() => reveal(place.peek()), [openId.value]);

  const height = Math.ceil(items.length / grid.columns) * grid.rowHeight;
  return (
    <div class="scroll" ref={box}>
      {items.length ? (
        <ul class="entries" aria-label="Entries" style={{ height: `${height}px` }}>
          {items.slice(start, end).map((entry, offset) => (
            <Row key={entry.id} entry={entry} index={start + offset} {...grid} />
          ))}
        </ul>
      ) : (
        children
      )}
      {marksPassed && items.length > 0 && !cursor && <p class="list-end soft small">End of the list</p>}
    </div>
  );
}
