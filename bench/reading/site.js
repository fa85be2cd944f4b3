// A process that serves every feed, each with one new entry at each request.
import { once } from "node:events";
import { createServer } from "node:http";
import { answerCalls } from "../support/measure.js";
import { body, words } from "./text.js";

const KEPT = 10;
const items = new Map();
let made = Date.now();

const server = createServer((request, response) => {
  const link = `https://example.org/news/${made++}`;
  const date = `<pubDate>${new Date().toUTCString()}</pubDate>`;
  const text = `<title>${words(7)}</title><description><![CDATA[${body().html}]]></description>`;
  const latest = [`<item><guid>${link}</guid><link>${link}</link>${date}${text}</item>`];
  latest.push(...(items.get(request.url) ?? []).slice(0, KEPT - 1));
  items.set(request.url, latest);
  response.end(`<rss version="2.0"><channel><title>Feed ${request.url}</title>${latest.join("")}</channel></rss>`);
});

answerCalls({
  async listen() {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${server.address().port}`;
  },
});
