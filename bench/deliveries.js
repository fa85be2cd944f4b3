// Queues and sends entries to a webhook on this machine, at a usual number and at ten times it.
// Usage: node bench/deliveries.js [sqlite|postgres]
import { once } from "node:events";
import { createServer } from "node:http";
import { openReader } from "../dist/index.js";
import { openEngines } from "../soak/support/engines.js";
import { printTable } from "./support/measure.js";

const TEXT = "Waders feed on the mudflats at low tide. ".repeat(50);
const item = (_, id) => `<item><guid>${id}</guid><title>Entry ${id}</title><description>${TEXT}</description></item>`;

let received = 0;
const server = createServer((request, response) => {
  if (request.method === "POST") return request.resume().on("end", () => response.end(`${++received}`));
  const items = Array.from({ length: Number(request.url.slice(1)) }, item);
  return response.end(`<rss version="2.0"><channel><title>Bench</title>${items.join("")}</channel></rss>`);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const site = `http://127.0.0.1:${server.address().port}`;

async function timed(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began).toFixed(0);
}

for (const engine of await openEngines(process.argv[2])) {
  const rows = [["entries", "star and queue", "send", "list the latest"]];
  for (const count of [200, 2000]) {
    const database = await engine.create();
    const reader = await openReader({ database });
    await reader.subscribe(`${site}/${count}`);
    await reader.destinations.add({ name: "hook", url: site, onStar: true });
    const { items } = await reader.entryIds({ limit: count });
    received = 0;
    const queue = await timed(() => reader.mark("starred", items));
    const send = await timed(async () => {
      while ((await reader.destinations.get("hook")).pending > 0) await reader.refresh();
    });
    if (received !== count) throw new Error(`${received} of ${count} entries arrived.`);
    rows.push([`${count}`, queue, send, await timed(() => reader.destinations.deliveries())]);
    await reader.close();
    await engine.drop(database);
  }
  printTable(`${engine.name}: ms`, rows);
}
process.exit();
