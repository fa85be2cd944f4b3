// Finds the lists of posts on a web page. The default export runs on a thread.
import { GodwitError } from "../../errors.js";
import { discoverFeeds } from "../../formats/discover.js";
import { feedFromPage, findSameList, type KnownPost, listsOnPage } from "../../formats/page/index.js";
import type { Listed } from "../../lifecycle/types.js";

export interface Task {
  body: Uint8Array;
  url: string;
  contentType?: string;
  /** Only the list that this names. */
  selector?: string;
  /** Only the list that goes on from these entries. */
  known?: KnownPost[];
}

export type Reply = Listed | { code: string; message: string };

function listsFor({ body, selector, known, ...options }: Task): Listed["lists"] {
  if (selector) return [{ selector, feed: feedFromPage(body, { ...options, selector }) }];
  if (known) return [findSameList(body, { ...options, known }) ?? []].flat();
  const lists = listsOnPage(body, options);
  return lists[0]?.likely ? lists : [];
}

export default function findLists(task: Task): Reply {
  try {
    const lists = listsFor(task).filter(({ feed }) => feed.entries.length > 0);
    return { lists, namedFeeds: discoverFeeds(task.body, task).map(({ url }) => url) };
  } catch (error) {
    if (error instanceof GodwitError) return { code: error.code, message: error.message };
    throw error;
  }
}
