import { useLayoutEffect } from "preact/hooks";
import type { Subscription } from "../../src/server/api/types.js";
import { reachable } from "../data/api.js";
import { notices, stateOf, unread, unreadByFolder } from "../data/feeds.js";
import { progress } from "../data/live.js";
import { countUnsent } from "../data/outbox.js";
import { reload } from "../reading/list.js";
import { view } from "../reading/view.js";
import { Tool, ToolLink } from "../ui/controls.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { number, plural } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { REM, useWindow } from "../ui/window.js";
import { refreshAll } from "./feed-actions.js";
import { here, isOpen, type Source, sources, toggle } from "./sources.js";

const ROW_HEIGHT = (matchMedia("(pointer: coarse)").matches ? 2.75 : 2) * REM;

function State({ feed }: { feed: Subscription }) {
  const state = stateOf(feed);
  if (state === "healthy" || state === "waiting") return null;
  const calmIcon = state === "paused" ? "pause" : state === "finished" && "check";
  return (
    <>
      <span class="unseen">{state}</span>
      <Icon name={calmIcon || "alert"} class={calmIcon ? "state soft" : "state warn"} />
    </>
  );
}

function countOf({ feed, folder, href }: Source) {
  if (feed) return unread.value.get(feed.id);
  if (folder || href === "/unread") return unreadByFolder.value.get(folder ?? "");
  return href === "/notices" ? notices.value.length : 0;
}

function Row({ source, index }: { source: Source; index: number }) {
  const { name, href, icon, feed, folder, depth = 0 } = source;
  const style = { height: `${ROW_HEIGHT}px`, top: `${index * ROW_HEIGHT}px`, "--depth": depth };
  if (!href)
    return (
      <li class="source" style={style}>
        <h2>{name}</h2>
      </li>
    );
  const [current, count] = [href === here.value, countOf(source)];
  return (
    <li class="source" style={style}>
      {folder && (
        <button
          type="button"
          aria-label={`Feeds in ${name}`}
          aria-expanded={isOpen(folder)}
          onClick={() => toggle(folder)}
        >
          <Icon name="forward" />
        </button>
      )}
      <a
        href={href}
        aria-current={current && "page"}
        onClick={() => current && view.value?.kind !== "home" && reload({ quietly: true })}
      >
        {icon && <Icon name={icon} />}
        {feed && <FeedIcon id={feed.id} title={name} />}
        <span class="grow cut" dir="auto">
          {name}
        </span>
        {feed && <State feed={feed} />}
        {count ? <span class="count">{number(count)}</span> : null}
      </a>
    </li>
  );
}

function Rows() {
  const { box, start, end, reveal } = useWindow(ROW_HEIGHT);
  const rows = sources.value;
  useLayoutEffect(() => {
    // Going back to the feeds on a phone finds them scrolled as they were left.
    if (view.peek()?.kind !== "home") reveal(rows.findIndex(({ href }) => href === here.value));
  }, [here.value]);
  return (
    <div class="scroll" ref={box}>
      <ul style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {rows.slice(start, end).map((source, offset) => (
          <Row key={`${source.href} ${source.name}`} source={source} index={start + offset} />
        ))}
      </ul>
    </div>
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
      <Rows />
      <Activity />
      <footer>
        <a href="/subscriptions">
          <Icon name="feeds" />
          Manage feeds
        </a>
        <a href="/settings">
          <Icon name="settings" />
          Settings
        </a>
      </footer>
    </nav>
  );
}
