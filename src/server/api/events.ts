// The stream of server-sent events that keeps the app up to date.
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import type { ServerEvents } from "../activity.js";
import type { Services } from "../services.js";
import { identify } from "./authentication.js";
import { type ApiEnv, route } from "./route.js";

/** Other processes announce nothing, so the database is looked at every so many ticks. */
const TICK = SECOND / 4;
const TICKS_PER_LOOK = 12;
/** Proxies cut a connection that is silent for a minute. */
const TICKS_PER_HEARTBEAT = 80;
const MOST_STREAMS = 50;
const MOST_UNSENT = 20_000;
/** A change to one of these in any feed makes the event `feeds`. */
const WATCHED = ["id", "title", "folder", "status", "unread", "lastError", "cards", "quiet"] as const;

async function report(c: Context<ApiEnv>, stream: SSEStreamingApi, { activity, stopping, log }: Services) {
  const { reader } = c.var;
  const { outgoing } = c.env;
  const seen = new Map<string, string>();
  let unsent = 0;
  let changed = true;

  async function send(event: keyof ServerEvents, data: unknown): Promise<void> {
    if (++unsent > MOST_UNSENT) outgoing.destroy();
    await stream.writeSSE({ event, data: JSON.stringify(data) });
    unsent--;
  }

  function sendIfNew(event: keyof ServerEvents, data: unknown, state = data): void {
    const text = JSON.stringify(state);
    if (seen.get(event) !== text) void send(event, data);
    seen.set(event, text);
  }

  async function look(): Promise<void> {
    const feeds = (await reader.feeds()).map((feed) => WATCHED.map((field) => feed[field]));
    sendIfNew("entries", { latestId: (await reader.entryIds({ limit: 1 })).latestId });
    sendIfNew("changes", { cursor: (await reader.changedEntries()).cursor });
    sendIfNew("queries", await reader.queries.list());
    sendIfNew("notices", await reader.notices());
    sendIfNew("feeds", {}, feeds);
  }

  const notice = () => {
    changed = true;
  };
  const listening = [
    reader.on("entries", notice),
    reader.on("notice", notice),
    activity.listen(reader.userId, (name, data) => (name === "changed" ? notice() : void send(name, data))),
  ];
  try {
    for (let tick = 1; !outgoing.closed && !stopping.aborted; tick++) {
      if (changed || tick % TICKS_PER_LOOK === 0) {
        changed = false;
        if (!(await identify(c, reader.accounts))) return void send("signed-out", {});
        await look();
      }
      if (tick % TICKS_PER_HEARTBEAT === 0) void stream.write(":\n\n");
      await sleep(TICK);
    }
  } catch (err) {
    // The browser connects again by itself.
    if (!stopping.aborted) log.warn({ err }, "event stream ended");
  } finally {
    for (const stop of listening) stop();
    // Lets the last event into the stream before it is closed.
    await sleep(0);
  }
}

export function eventRoute(services: Services) {
  const open = new Map<number, number>();
  const count = (userId: number, change: number) => open.set(userId, (open.get(userId) ?? 0) + change);

  return route("GET /events", "New and changed entries, notices and the progress of refreshes, as they happen", {
    answerType: "text/event-stream",
    async handle({ c, reader: { userId } }) {
      if ((open.get(userId) ?? 0) >= MOST_STREAMS) {
        const message = `A user can have ${MOST_STREAMS} event streams open. Close some tabs.`;
        throw new GodwitError("too-many-streams", message);
      }
      count(userId, 1);
      // Or nginx holds the events back.
      c.header("X-Accel-Buffering", "no");
      return streamSSE(c, (stream) => report(c, stream, services).finally(() => count(userId, -1)));
    },
  });
}
