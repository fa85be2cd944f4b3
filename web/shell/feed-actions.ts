import type { BulkAction, RefreshResult } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feedsById, reloadFeeds } from "../data/feeds.js";
import { keepNow, listen, progress } from "../data/live.js";
import { ask } from "../ui/dialog.js";
import { plural } from "../ui/format.js";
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

export async function refresh(feeds: number[]) {
  const result = await api("POST /refresh", { body: { feeds, wait: true } });
  await reloadFeeds();
  if (result) report(result);
}

export async function resume(id: number) {
  await api("POST /feeds/{id}/resume", { path: [id] });
  await refresh([id]);
}

export async function changeFeeds(body: BulkAction) {
  const { done, failed } = await api("POST /feeds/bulk", { body });
  await reloadFeeds();
  const verb = { pause: "paused", resume: "resumed", remove: "removed", edit: "changed" }[body.action];
  toast(`${plural(done.length, "feed")} ${verb}${failed[0] ? `, and ${failed.length} not: ${failed[0].message}` : ""}`);
}

export function confirmRemoval(ids: number[]) {
  const name = ids.length === 1 ? feedsById.value.get(ids[0] ?? 0)?.title : undefined;
  const warning = `${name ? "Its" : "Their"} entries are deleted, except those that you have starred. This can’t be undone.`;
  ask(`Remove ${name ?? plural(ids.length, "feed")}?`, warning, "Remove", async () => {
    await changeFeeds({ ids, action: "remove" });
    void keepNow();
    const [place, id] = segments();
    if (ids.includes(Number(id))) go(place === "feed" ? "/" : "/subscriptions", { replace: true });
  });
}
