// The web of the HTTPS workload: a name server, and one HTTPS server for every host. Their ports are the usual ones,
// which are free in the benchmark's own network namespace.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:https";
import { gzipSync } from "node:zlib";
import { answerCalls } from "../support/measure.js";
import { refreshFeed } from "../support/text.js";

const NAME_DELAY = 30;
const DEAD_NAME_DELAY = 3000;
const ANSWER_DELAY = 100;

let bodies = [];
let etag = "";
const sockets = new Set();
let served = new Set();
let counts = { bytes: 0, handshakes: 0, resumed: 0 };

/** Every name has the address 127.0.0.1 and no IPv6 one, but those that start with "dead" get SERVFAIL. */
const names = createSocket("udp4", (query, { port, address }) => {
  const questionEnd = query.indexOf(0, 12) + 5;
  const dead = query.toString("latin1", 13, 17).toLowerCase() === "dead";
  const found = !dead && query.readUInt16BE(questionEnd - 4) === 1;
  const header = [query[0], query[1], 0x81, dead ? 0x82 : 0x80, 0, 1, 0, Number(found), 0, 0, 0, 0];
  const record = found ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1] : [];
  const answer = Buffer.from([...header, ...query.subarray(12, questionEnd), ...record]);
  setTimeout(() => names.send(answer, port, address), dead ? DEAD_NAME_DELAY : NAME_DELAY);
});

function answer({ url, headers }, response) {
  const body = bodies[Number.parseInt(url.slice(1), 10)];
  if (!body) return response.writeHead(404).end();
  served.add(url);
  if (headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
  response.writeHead(200, { etag, "content-type": "application/xml", "content-encoding": "gzip" }).end(body);
}

answerCalls({
  async listen({ key, cert }) {
    const options = { key, cert, minVersion: "TLSv1.3", sessionTimeout: 86_400, keepAliveTimeout: 75_000 };
    const server = createServer(options, (...given) => setTimeout(answer, ANSWER_DELAY, ...given));
    server.on("connection", (socket) => sockets.add(socket));
    server.on("secureConnection", (socket) => {
      counts.handshakes += 1;
      if (socket.isSessionReused()) counts.resumed += 1;
    });
    await Promise.all(
      [server.listen(443, "127.0.0.1"), names.bind(53, "127.0.0.1")].map((it) => once(it, "listening")),
    );
  },
  publish(seed, feeds, round) {
    bodies = Array.from({ length: feeds }, (_, n) => gzipSync(refreshFeed(seed, n, round)));
    etag = `"${round}"`;
  },
  /** Closes all connections, and gives the round's counts. Bytes are those of the TCP sockets, both ways. */
  endRound() {
    for (const socket of sockets) {
      counts.bytes += socket.bytesRead + socket.bytesWritten;
      socket.destroy();
    }
    const round = { ...counts, served: served.size };
    sockets.clear();
    served = new Set();
    counts = { bytes: 0, handshakes: 0, resumed: 0 };
    return round;
  },
});
