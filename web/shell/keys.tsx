import type { EntrySummary } from "../../src/server/api/types.js";
import { is, toggle } from "../data/marks.js";
import { reload } from "../reading/list.js";
import { markAllRead } from "../reading/mark-all.js";
import { isLoading, opened, step } from "../reading/open.js";
import { chooseAndSend } from "../reading/send.js";
import { chooseTags } from "../reading/tags.js";
import { openId, view } from "../reading/view.js";
import { toggleWholeArticle } from "../reading/whole-article.js";
import { Button } from "../ui/controls.js";
import { showDialog } from "../ui/dialog.js";
import { webLink } from "../ui/format.js";
import { attempt, undo } from "../ui/toast.js";
import { refreshAll } from "./feed-actions.js";
import { go, goUp, withParameter } from "./router.js";
import { here, sources } from "./sources.js";

/** Turns the article's page, and says whether there was one to turn. */
function turn(by: 1 | -1) {
  const box = document.getElementById("article");
  const before = box?.scrollTop;
  box?.scrollBy(0, by * box.clientHeight * 0.88);
  return box?.scrollTop !== before;
}

function openOriginal(entry: EntrySummary) {
  const url = webLink(entry.url);
  if (url) open(url, "_blank", "noreferrer");
}

function search() {
  if (view.value?.kind !== "search") return go("/search");
  if (openId.value) go(withParameter("entry", null), { replace: true });
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>("search input")?.select());
}

/** The sidebar's next or previous list. The search box is left out, as it would take the keys. */
function stepSource(by: 1 | -1) {
  const links = sources.value.flatMap(({ href }) => (href && href !== "/search" ? href : []));
  const link = links[links.indexOf(here.value) + by];
  if (link) go(link);
}

type Key = [keys: string, does: string, work: () => unknown];

/** For a key that does nothing unless an entry is open. */
const onOpened = (work: (entry: EntrySummary) => unknown) => () => opened.value.summary && work(opened.value.summary);

const whileReading: Key[] = [
  ["j", "Next entry", () => step(1)],
  ["k", "Previous entry", () => step(-1)],
  [
    "Space",
    "Page down, then the next unread entry",
    () => isLoading.value || turn(1) || step(1, (entry) => !is("read", entry)),
  ],
  ["Shift+Space", "Page up", () => turn(-1)],
  ["m", "Mark read or unread", onOpened((entry) => toggle(entry, "read"))],
  ["s", "Star or unstar", onOpened((entry) => toggle(entry, "starred"))],
  ["t", "Tags", onOpened(chooseTags)],
  ["S", "Send to a destination", onOpened(chooseAndSend)],
  ["v", "Open the original", onOpened(openOriginal)],
  ["w", "Whole article, or the feed’s text", toggleWholeArticle],
  ["Escape", "Close the entry", () => openId.value && goUp(withParameter("entry", null))],
  ["A", "Mark all read", markAllRead],
  ["z", "Undo that", undo],
  [".", "Show new entries", () => reload({ quietly: true })],
];

const anywhere: Key[] = [
  ["J", "Next feed or folder", () => stepSource(1)],
  ["K", "Previous feed or folder", () => stepSource(-1)],
  ["g u", "Go to Unread", () => go("/unread")],
  ["g s", "Go to Starred", () => go("/starred")],
  ["g a", "Go to All entries", () => go("/all")],
  ["/", "Search", search],
  ["a", "Add feeds", () => go("/add")],
  ["r", "Check all feeds now", refreshAll],
  ["?", "Show these keys", showKeys],
];

export function showKeys() {
  showDialog("Keys", (close) => (
    <>
      <dl class="keys">
        {[...whileReading, ...anywhere].flatMap(([keys, does]) => [
          <dt key={keys}>
            {keys
              .replace(/^[A-Z]$/, (letter) => `Shift+${letter.toLowerCase()}`)
              .split(/[ +]/)
              .map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
          </dt>,
          <dd key={does}>{does}</dd>,
        ])}
      </dl>
      <div class="row">
        <Button onClick={close}>Close</Button>
      </div>
    </>
  ));
}

function nameOf({ key, code, shiftKey }: KeyboardEvent) {
  if (key === " ") return shiftKey ? "Shift+Space" : "Space";
  // A layout without Latin letters goes by the key's place, and Caps Lock never turns `a` into `A`.
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) ? /^Key(.)$/.exec(code)?.[1] : undefined;
  return (shiftKey ? letter?.toUpperCase() : letter?.toLowerCase()) ?? key;
}

let lastG = Number.NEGATIVE_INFINITY;

/** The control that has the focus only because it was clicked. Who reaches one by the keyboard means to work it. */
let clicked: Element | null = null;

function onKey(event: KeyboardEvent) {
  const target = event.target as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  // The player's speed menu has no use for letters.
  const isTyping = target.closest("input, textarea, select:not(.player select)");
  if (isTyping) return void (event.key === "Escape" && target.blur());
  if (event.key === " " && target.closest("button, summary, select, audio, video")) {
    if (target !== clicked || !view.value) return;
    target.blur();
  }
  const name = event.timeStamp - lastG < 1500 ? `g ${nameOf(event)}` : nameOf(event);
  lastG = name === "g" ? event.timeStamp : Number.NEGATIVE_INFINITY;
  const work = [...(view.value ? whileReading : []), ...anywhere].find(([keys]) => keys === name)?.[2];
  if (!work) return;
  event.preventDefault();
  void attempt(work);
}

export function listenForKeys() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", ({ target }) => {
    clicked = (target as Element).closest("button, summary, select");
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Tab") clicked = null;
  });
}
