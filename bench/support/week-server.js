// A hundred sites that post at random on a simulated clock, over TLS. Bytes are counted at their sockets, both ways.
import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { gzipSync } from "node:zlib";
import { answerCalls } from "./measure.js";
import { feedText, seeded, writer } from "./text.js";

const DAY = 86_400_000;
const POSTS_A_DAY = [
  [4, 20],
  [10, 3],
  [16, 1],
  [30, 1 / 7],
  [25, 1 / 30],
  [15, 1 / 365],
].flatMap(([feeds, rate]) => Array(feeds).fill(rate));
const KINDS = ["etag", "etag", "etag", "date", "etag", "md5", "etag", "date", "etag", "nothing"];

/** Half of the hosts keep session tickets for a day, and half for five minutes. */
const ticketLife = (n) => (n % 2 === 0 ? DAY : DAY / 288);

const servers = [];
let now = 0;
let requests = 0;
let closedBytes = 0;
const sockets = new Set();
const bytesOf = (socket) => socket.bytesRead + socket.bytesWritten;

function site(n, random, start, end) {
  const gap = () => (-Math.log(1 - random()) / POSTS_A_DAY[n]) * DAY;
  const dates = [];
  for (let date = start - gap(); dates.length < 20; date -= gap()) dates.unshift(date);
  for (let date = start + gap(); date < end; date += gap()) dates.push(date);
  const text = writer(random);
  const posts = dates.map((date, id) => ({
    id,
    date: Math.floor(date / 1000) * 1000,
    title: text.words(6),
    html: text.html(800),
  }));
  let current = {};
  return () => {
    const count = posts.findLastIndex(({ date }) => date <= now) + 1;
    if (current.count !== count) {
      const body = gzipSync(feedText(n, posts.slice(count - 20, count).reverse()));
      current = { count, body, modified: new Date(posts[count - 1].date).toUTCString() };
    }
    return current;
  };
}

function answer(kind, { count, body, modified }, request, response) {
  requests += 1;
  const headers = { date: new Date(now).toUTCString() };
  if (kind === "etag") headers.etag = `"${count}"`;
  if (kind === "date") headers["last-modified"] = modified;
  if (kind === "md5") headers["content-md5"] = hash("md5", body, "base64");
  const { "if-none-match": tag = "", "if-modified-since": since = "" } = request.headers;
  if (tag === headers.etag || since === headers["last-modified"]) return response.writeHead(304, headers).end();
  // All in one write, as on a fast link, so that a hang-up at the headers saves nothing here.
  const about = { "content-type": "application/xml", "content-encoding": "gzip", "content-length": body.length };
  return response.writeHead(200, { ...headers, ...about }).end(body);
}

answerCalls({
  async start(seed, start, end, { key, cert }) {
    const random = seeded(seed);
    const urls = [];
    for (const n of POSTS_A_DAY.keys()) {
      const current = site(n, random, start, end);
      const server = createServer({ key, cert, sessionTimeout: 86_400 }, (request, response) =>
        answer(KINDS[(n + seed) % 10], current(), request, response),
      );
      server.on("connection", (socket) => {
        sockets.add(socket);
        socket.on("close", () => {
          sockets.delete(socket);
          closedBytes += bytesOf(socket);
        });
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      servers.push(server);
      urls.push(`https://site${n}.bench.test:${server.address().port}/feed`);
    }
    return urls;
  },
  setClock(time) {
    for (const [n, server] of servers.entries()) {
      // No connection lasts from one poll to the next, and OpenSSL's own clock cannot be set.
      server.closeAllConnections();
      if (Math.floor(time / ticketLife(n)) !== Math.floor(now / ticketLife(n))) server.setTicketKeys(randomBytes(48));
    }
    now = time;
  },
  totals: () => ({ requests, bytes: [...sockets].reduce((sum, socket) => sum + bytesOf(socket), closedBytes) }),
});
