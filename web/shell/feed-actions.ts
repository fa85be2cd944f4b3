import type { BulkAction, RefreshResult, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feedsById, loadFeeds, loadQueries, queries, reloadFeeds } from "../data/feeds.js";
import { keepNow, listen, progress } from "../data/live.js";
import { ask } from "../ui/dialog.js";
import { listed, number, plural } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { go, segments } from "./router.js";

function report({ added, failed, failures, polled, offline, waiting }: RefreshResult) {
  if (offline) toast("The server can’t reach the internet.");
  else if (polled === 1 && failures[0]?.error) toast(`${failures[0].title}: ${failures[0].error}`);
  else if (!polled && waiting) toast("The site has asked for a pause. Godwit will try later.");
  else
    toast(
      `${added ? plural(added, "new entry", "new entries") : "Nothing new"}${failed ? `; ${plural(failed, "feed")} failed` : ""}`,
    );
}

let awaited = false;

listen("refreshed", (result) => {
  if (awaited) report(result);
  awaited = false;
});
listen("refresh-failed", ({ message }) => toast(message));

/** Many feeds take longer than a proxy waits, so events tell how it goes. */
export async function refreshAll() {
  if (progress.value) return;
  awaited = true;
  await api("POST /refresh", { body: { all: true } });
  if (awaited) progress.value ??= { done: 0, total: 0 };
}

/** Polls a feed, after any `change` to it. That may set off the server's own poll, so the entries are counted here. */
export async function refresh(id: number, change?: () => Promise<unknown>) {
  const count = async () => (await api("GET /entries/count", { query: { feed: id } })).count;
  const before = await count();
  await change?.();
  const result = await api("POST /refresh", { body: { feeds: [id], wait: true } });
  const [after] = await Promise.all([count(), reloadFeeds()]);
  report({ ...result, added: Math.max(result.added, after - before) });
}

export const resume = (id: number) => refresh(id, () => api("POST /feeds/{id}/resume", { path: [id] }));

/** Runs an edit that the server may follow by rewriting rules, and says so after `done` if it has. */
export async function editFeeds(edit: () => Promise<string>) {
  await loadQueries();
  const before = new Map(queries.value.map(({ id, query }) => [id, query]));
  const done = await edit();
  await Promise.all([reloadFeeds(), loadQueries()]);
  const rewritten = queries.value.filter(({ id, query }) => query !== (before.get(id) ?? query));
  const names = rewritten.map(({ name }) => name);
  toast(names.length ? `${done}. Rewritten under Rules, to mean the same feeds: ${someOf(names, 3)}.` : done);
}

function someOf(names: string[], most: number) {
  const shown = names.slice(0, most).map((name) => `“${name}”`);
  return listed(names.length > most ? [...shown, `${number(names.length - most)} more`] : shown);
}

const OUTCOMES = { pause: "paused", resume: "resumed", remove: "removed", edit: "changed" };

/** Why an action would leave a feed as it is. */
function whyLeft(action: BulkAction["action"], feed?: Subscription) {
  if (action === "pause" && feed?.status !== "active") return "already stopped";
  if (action === "resume" && feed?.status === "active") return "not stopped";
  return action === "resume" && feed?.status === "held" ? "waiting for your answer" : undefined;
}

export const changeFeeds = (bulk: BulkAction) =>
  editFeeds(async () => {
    await loadFeeds();
    const reasons = bulk.ids.map((id) => whyLeft(bulk.action, feedsById.value.get(id)));
    const ids = bulk.ids.filter((_, index) => !reasons[index]);
    const { done, failed } = await api("POST /feeds/bulk", { body: { ...bulk, ids } });
    const left = [...new Set(reasons)].filter(Boolean);
    return [
      `${done.length ? plural(done.length, "feed") : "No feed"} ${OUTCOMES[bulk.action]}`,
      ...left.map((why) => `${number(reasons.filter((reason) => reason === why).length)} ${why}`),
      ...(failed[0] ? [`${number(failed.length)} failed: ${failed[0].message}`] : []),
    ].join("; ");
  });

export function confirmRemoval(ids: number[], onDone?: () => void) {
  const names = ids.map((id) => feedsById.value.get(id)?.title ?? `Feed ${id}`);
  const whose = ids.length === 1 ? "Its entries" : `The entries of ${someOf(names, 10)}`;
  const warning = `${whose} are deleted, except those that you have starred or tagged. This can’t be undone.`;
  ask(`Remove ${ids.length === 1 ? names[0] : plural(ids.length, "feed")}?`, warning, "Remove", async () => {
    await changeFeeds({ ids, action: "remove" });
    onDone?.();
    void keepNow();
    const [place, id] = segments();
    if (place === "feed" && ids.includes(Number(id))) go("/", { replace: true });
    if (place === "subscriptions" && ids.includes(Number(id))) go("/subscriptions", { replace: true });
  });
}
