// The refresh workload's servers, with ETags, on 200 loopback addresses (or ports, where only 127.0.0.1 exists).
import { once } from "node:events";
import { createServer } from "node:http";
import { answerCalls } from "./measure.js";
import { refreshFeed } from "./text.js";

const HOSTS = 200;
let bodies = [];
let etag = "";

function answer(request, response) {
  if (request.headers["if-none-match"] === etag) response.writeHead(304, { etag }).end();
  else response.writeHead(200, { etag, "content-type": "application/xml" }).end(bodies[Number(request.url.slice(1))]);
}

answerCalls({
  async listen() {
    const origins = [];
    for (let n = 1; n <= HOSTS; n += 1) {
      const host = process.platform === "linux" ? `127.0.1.${n}` : "127.0.0.1";
      const server = createServer(answer).listen(0, host);
      await once(server, "listening");
      origins.push(`http://${host}:${server.address().port}`);
    }
    return origins;
  },
  publish(seed, feeds, round) {
    bodies = Array.from({ length: feeds }, (_, n) => Buffer.from(refreshFeed(seed, n, round)));
    etag = `"${round}"`;
    return bodies.reduce((sum, body) => sum + body.length, 0);
  },
});
