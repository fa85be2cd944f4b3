import type { FeedTotal } from "../reader/accounts/types.js";
import type { RefreshResult } from "../reader/types.js";

const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, Infinity];

const REFRESH_COUNTERS = {
  polled: ["polls", "Polls of feeds."],
  unchanged: ["polls_unchanged", "Polls that found nothing new."],
  failed: ["polls_failed", "Polls that failed."],
  added: ["entries_added", "Entries that polls added."],
  requests: ["poll_requests", "Requests that polls made."],
  bytes: ["poll_bytes", "Bytes that polls sent and received."],
} as const;

/** A suffix and labels, and the value. */
type Samples = Iterable<readonly [string, number]>;

function family(name: string, type: string, help: string, samples: Samples): string {
  const lines = [...samples].map(([labels, value]) => `${name}${labels} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
}

const add = (counts: Map<string, number>, key: string, amount: number) =>
  counts.set(key, (counts.get(key) ?? 0) + amount);

/** This process's counters, in Prometheus's text format. No label holds anything that a client chose. */
export function createMetrics() {
  const requests = new Map<string, number>();
  const durations = new Map<string, number>();
  const polls = new Map<string, number>();

  return {
    request(route: string, status: number, seconds: number): void {
      add(requests, `{route=${JSON.stringify(route)},status="${status}"}`, 1);
      for (const most of BUCKETS)
        add(durations, `_bucket{le="${most === Infinity ? "+Inf" : most}"}`, +(seconds <= most));
      add(durations, "_sum", seconds);
      add(durations, "_count", 1);
    },
    refresh(result: RefreshResult): void {
      for (const key of Object.keys(REFRESH_COUNTERS)) add(polls, key, result[key as keyof typeof REFRESH_COUNTERS]);
    },
    text(totals: FeedTotal[]): string {
      const byStatus = (key: "feeds" | "failing" | "due"): Samples =>
        totals.map((total) => [`{status="${total.status}"}`, total[key]]);
      const { user, system } = process.cpuUsage();
      return [
        family("godwit_http_requests_total", "counter", "Requests answered.", requests),
        family("godwit_http_request_duration_seconds", "histogram", "Time until the answer began.", durations),
        ...Object.entries(REFRESH_COUNTERS).map(([key, [name, help]]) =>
          family(`godwit_${name}_total`, "counter", help, [["", polls.get(key) ?? 0]]),
        ),
        family("godwit_feeds", "gauge", "Subscriptions of all users.", byStatus("feeds")),
        family("godwit_feeds_failing", "gauge", "Those whose last poll failed.", byStatus("failing")),
        family("godwit_feeds_due", "gauge", "Those that wait for a poll.", byStatus("due")),
        family("process_resident_memory_bytes", "gauge", "Memory in use.", [["", process.memoryUsage.rss()]]),
        family("process_cpu_seconds_total", "counter", "Processor time used.", [["", (user + system) / 1e6]]),
      ].join("");
    },
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
