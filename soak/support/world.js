import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../../dist/bin/godwit.cjs", import.meta.url));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GODWIT_|_proxy$/i.test(name)));
const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** A Node process that does not outlive the soak. `output` is all that it has written. */
export function startNode(script, args) {
  const child = spawn(process.execPath, [script, ...args], { env });
  running.add(child);
  const ended = once(child, "close").finally(() => running.delete(child));
  const started = {
    child,
    ended,
    output: "",
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      started.output += text;
    });
  }
  return started;
}

export const godwit = (database, ...args) => startNode(COMMAND, ["--db", database, ...args]);

/** `godwit serve`, and a way to call its API as the reader's user. */
export async function serve(database, reader) {
  const headers = {
    authorization: `Bearer ${(await reader.accounts.addAppPassword("Soak")).password}`,
    "content-type": "application/json",
  };
  const server = godwit(database, "serve", "--port", "0");
  const [url] = await until("the server to listen", () => /http:\/\/127\S+/.exec(server.output));
  async function call(path, body) {
    const options = { headers, method: body ? "POST" : "GET", body: body && JSON.stringify(body) };
    const response = await fetch(`${url}/api/v1/${path}`, options);
    return { status: response.status, body: await response.json() };
  }
  return { server, call };
}

export async function until(what, look, { seconds = 600, every = 100 } = {}) {
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(every)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${seconds} seconds for ${what}.`);
}

/** So many loopback servers with one handler. To the reader each port is a host of its own. */
export async function listen(count, handler) {
  const servers = Array.from({ length: count }, () => createServer(handler).listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const origins = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  return {
    url: (n) => `${origins[n % count]}/${n}`,
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}

export const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

export const item = (name, html = `The text of ${name}.`) =>
  `<item><guid>https://example.org/${name}</guid><title>${name}</title><description>${html}</description></item>`;

export const rss = (items) => `<rss version="2.0"><channel><title>Notes</title>${items.join("")}</channel></rss>`;

/** Answers with a feed of these entries, or with 304 where the reader has seen as many. */
export function sendFeed(request, response, names) {
  const etag = `"${names.length}"`;
  if (request.headers["if-none-match"] === etag) response.writeHead(304).end();
  else response.writeHead(200, { etag }).end(rss(names.map((name) => item(name))));
}
