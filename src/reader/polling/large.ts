import { FeedError } from "../../formats/errors.js";
import type { Feed } from "../../formats/model.js";
import type { ParseOptions } from "../../formats/parse.js";
import type { Reply, Request } from "../refresh/parse-worker.js";
import { threadFor } from "../threads.js";

const onThread = threadFor<Request, Reply>({
  script: "refresh/parse-worker.js",
  seconds: 60,
  refuse: (limit) => new FeedError("too-large", `The document takes more than ${limit} to read.`),
});

/** As `parseFeed`, while the event loop goes on. */
export function parseOnThread(body: Uint8Array, options: ParseOptions, stop?: AbortSignal): Promise<Feed> {
  return onThread(async (call) => {
    const { feed, error } = await call({ body, options });
    if (!feed) throw new FeedError(error?.code ?? "not-a-feed", error?.message ?? "", { location: error?.location });
    // A slice at a time, as unpacking a message also holds up the event loop.
    for (let slice = await call("more"); slice.entries?.length; slice = await call("more"))
      feed.entries.push(...slice.entries);
    return feed;
  }, stop);
}
