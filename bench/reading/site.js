// A process that serves every feed, each with one new entry at each request.
import { createServer } from "node:http";
import { body, words } from "./text.js";

const KEPT = 10;
const items = new Map();
let made = Date.now();

createServer((request, response) => {
  const link = `https://example.org/news/${made++}`;
  const date = `<pubDate>${new Date().toUTCString()}</pubDate>`;
  const text = `<title>${words(7)}</title><description><![CDATA[${body().html}]]></description>`;
  const latest = [`<item><guid>${link}</guid><link>${link}</link>${date}${text}</item>`];
  latest.push(...(items.get(request.url) ?? []).slice(0, KEPT - 1));
  items.set(request.url, latest);
  response.end(`<rss version="2.0"><channel><title>Feed ${request.url}</title>${latest.join("")}</channel></rss>`);
}).listen(0, "127.0.0.1", function () {
  console.log(`http://127.0.0.1:${this.address().port}`);
});
