// Reads a fetched web page as lists of posts, on a thread, and describes a feed or a list to the user who chooses one.
import { GodwitError } from "../../errors.js";
import { FeedError } from "../../formats/errors.js";
import type { Feed } from "../../formats/model.js";
import type { HttpResponse } from "../../http/types.js";
import { shorten } from "../../lifecycle/items.js";
import type { Listed } from "../../lifecycle/types.js";
import { onThread } from "../threads.js";
import type { FoundFeed } from "../types.js";
import type { Reply, Task } from "./page-worker.js";

const PREVIEWED = 5;

export async function readLists(
  { body, url, headers }: HttpResponse,
  which: Pick<Task, "selector" | "known">,
  signal?: AbortSignal,
): Promise<Listed> {
  const task: Task = { body, url, contentType: headers["content-type"], ...which };
  const refuse = (limit: string) => new FeedError("too-large", `The page takes more than ${limit} to read.`);
  const reply = await onThread<Reply>("pages/page-worker.js", task, { seconds: 30, refuse, signal });
  if ("code" in reply) throw new GodwitError(reply.code, reply.message);
  return reply;
}

/** With a `selector`, the feed is a list on the page at `url`. */
export function toFound(url: string, { title, entries }: Feed, selector?: string): FoundFeed {
  const latest = entries
    .toSorted((a, b) => (a.published && b.published ? +b.published - +a.published : 0))
    .flatMap((entry) => (entry.title ? shorten(entry.title, 200) : []));
  return { url, title: title && shorten(title, 500), latest: latest.slice(0, PREVIEWED), selector };
}
