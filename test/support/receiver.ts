// A service that entries are sent to, and a reader with a feed whose entries can be sent.
import { text } from "node:stream/consumers";
import { feedServer, rss } from "./feed-server.js";
import { testReader } from "./reader.js";

/**
 * Records each request to `paths` in `got`. `answer`, which a test may replace, is what `feedServer` takes, or a
 * function of the recorded request.
 */
export async function receiver(paths = ["/hook/s3cret"]) {
  const server = await feedServer();
  const self = { ...server, got: [], answer: 200, address: server.url(paths[0]) };
  for (const path of paths) {
    server.set(path, async (request) => {
      const { url, method, headers } = request;
      const body = await text(request);
      const json = headers["content-type"] === "application/json" ? JSON.parse(body) : undefined;
      const one = { url, method, headers, body, json, id: headers["webhook-id"], title: json?.data?.entry.title };
      self.got.push(one);
      return typeof self.answer === "function" ? self.answer(one) : self.answer;
    });
  }
  return self;
}

export async function readerWith(items, options = {}) {
  const { reader, ...rest } = await testReader(options);
  const site = await feedServer();
  const url = site.set("/feed?key=feedsecret", rss(items, options.feed));
  await reader.subscribe(url);
  const ids = await reader.entries({ order: "earliest-arrival", limit: 1000 });
  /** The feed lists these from now on, and is polled. */
  async function publish(listed) {
    site.set("/feed?key=feedsecret", rss(listed, options.feed));
    return reader.refresh({ all: true });
  }
  return { reader, ...rest, site, url, publish, ids: ids.items.map(({ id }) => id) };
}
