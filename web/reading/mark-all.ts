import type { EntryFilter } from "../../src/server/api/types.js";
import { api, isOffline, reachable } from "../data/api.js";
import { loadFeeds } from "../data/feeds.js";
import { keepNow } from "../data/live.js";
import { is, learn, mark, undoMarkAllRead } from "../data/marks.js";
import { flush } from "../data/outbox.js";
import { countEntries } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { list, reload, titleOf } from "./list.js";
import { type View, view } from "./view.js";

const PATIENCE = 20_000;

const catchUp = () => loadFeeds().then(keepNow, () => {});

/** Has the server mark what it would list. Gives how many that were, or nothing if it does not answer. */
async function markOnServer(body: EntryFilter & { undo: number }) {
  try {
    await flush();
    return (await api("POST /entries/mark-all-read", { body, timeout: PATIENCE })).count;
  } catch (error) {
    if (!isOffline(error)) throw error;
  }
}

/** The last time that it marked something, and has not been undone. */
let last: { filter: EntryFilter; report: () => void } | undefined;

async function markView(shown: View) {
  const { filter, items, source, upToId, cursor } = list.value;
  const title = titleOf(shown);
  const listed = items.filter((entry) => !is("read", entry));
  const asksServer = source === "server" && reachable.value;
  // Chosen here, so that it can be undone even if the answer is lost.
  const undo = 1 + Math.floor(Math.random() * 2 ** 47);
  const answer = asksServer ? await markOnServer({ ...filter, upToId, undo }) : undefined;
  if (answer === undefined) await mark(listed, "read", true);
  else {
    const values = listed.map((entry) => [entry.id, true] as const);
    learn("read", values, Date.now());
    void catchUp();
  }
  const count = answer ?? listed.length;
  const isUnsure = asksServer && answer === undefined && Boolean(cursor);

  async function takeBack() {
    await mark(listed, "read", false);
    if (asksServer) await undoMarkAllRead(undo);
    last = undefined;
    void flush().then(async () => {
      // Rows that have left the screen meanwhile, or were paged past, come back.
      const isSame = list.value.filter === filter && list.value.cursor === cursor;
      if (!isSame) await reload({ quietly: true });
      await catchUp();
    });
    return `${countEntries(count)} in ${title} ${count === 1 ? "is" : "are"} unread again`;
  }

  if (count || isUnsure) {
    const rest = isUnsure ? ", and perhaps the rest: the server did not answer" : "";
    last = { filter, report: () => toast(`${countEntries(count)} marked read${rest}`, takeBack) };
  }
  // A second press finds nothing left, and must not take the offer to undo away.
  if (last?.filter === filter) last.report();
  else toast("Nothing here is unread");
}

const running = new WeakMap<EntryFilter, Promise<void>>();

/** Marks the whole view read, but for what has arrived since it was listed, and offers to undo that. */
export function markAllRead() {
  const { filter, source, items } = list.value;
  if (!view.value || source === "loading" || !items.length) return;
  const work = running.get(filter) ?? markView(view.value).finally(() => running.delete(filter));
  running.set(filter, work);
  return work;
}
