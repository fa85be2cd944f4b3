// What hanging up at a known Content-MD5 really saves. The server's link is modelled on TCP: it sends a window of
// ten segments at once, doubles that each round trip, and learns of the hang-up one round trip late.
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { openReader } from "../dist/index.js";
import { printTable } from "./support/measure.js";
import { feedText, seeded, writer } from "./support/text.js";

const SEGMENT = 1460;
const LINKS = { "256 kbit/s, 300 ms": [32e3, 300], "2 Mbit/s, 100 ms": [250e3, 100], "50 Mbit/s, 20 ms": [6.25e6, 20] };

async function send(socket, message, [bytesPerSecond, roundTrip]) {
  let sent = 0;
  for (let window = 10 * SEGMENT; sent < message.length && socket.writable; window *= 2) {
    // What has been handed to the link crosses it, whether anyone still listens or not.
    const flight = message.subarray(sent, sent + window);
    sent += flight.length;
    socket.write(flight);
    await sleep(Math.max(roundTrip, (flight.length / bytesPerSecond) * 1000));
  }
  return sent;
}

async function saving(size, link) {
  const text = writer(seeded(size));
  const body = Buffer.from(feedText(0, [{ id: 1, title: "Post", date: 1e12, html: text.html(size) }]));
  const head = `HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: ${body.length}\r\ncontent-md5: ${hash("md5", body, "base64")}\r\n\r\n`;
  const message = Buffer.concat([Buffer.from(head), body]);
  let sending;
  let slow = false;
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", () => {
      sending = slow ? send(socket, message, link) : socket.end(message);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const reader = await openReader({ database: ":memory:" });
  await reader.subscribe(`http://127.0.0.1:${server.address().port}/`);
  slow = true;
  await reader.refresh({ all: true });
  const sent = await sending;
  await reader.close();
  server.close();
  return `${(sent / 1000).toFixed(0)} KB (${(100 - (100 * sent) / message.length).toFixed(0)}% saved)`;
}

const SIZES = [8e3, 50e3, 500e3, 5e6];
const rows = [["Link", ...SIZES.map((size) => `Body of ${size / 1000} KB`)]];
for (const [name, link] of Object.entries(LINKS)) {
  const row = [name];
  for (const size of SIZES) row.push(await saving(size, link));
  rows.push(row);
}
printTable("Bytes sent for an unchanged feed whose server only sends Content-MD5", rows);
