// This process's counters, in Prometheus's text format. No label holds anything that a client chose.
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { FeedTotal } from "../reader/accounts/users.js";
import type { RefreshResult } from "../reader/types.js";

export function createMetrics() {
  const registry = new Registry();
  const about = (name: string, help: string, ...labelNames: string[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });
  const requests = new Counter(about("godwit_http_requests_total", "Requests answered.", "route", "status"));
  const durations = new Histogram({
    ...about("godwit_http_request_duration_seconds", "Time until the answer began."),
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
  });
  const polls = [
    ["polled", new Counter(about("godwit_polls_total", "Polls of feeds."))],
    ["unchanged", new Counter(about("godwit_polls_unchanged_total", "Polls that found nothing new."))],
    ["failed", new Counter(about("godwit_polls_failed_total", "Polls that failed."))],
    ["added", new Counter(about("godwit_entries_added_total", "Entries that polls added."))],
    ["requests", new Counter(about("godwit_poll_requests_total", "Requests that polls made."))],
    ["bytes", new Counter(about("godwit_poll_bytes_total", "Bytes that polls sent and received."))],
  ] as const;
  const feeds = [
    ["feeds", new Gauge(about("godwit_feeds", "Subscriptions of all users.", "status"))],
    ["failing", new Gauge(about("godwit_feeds_failing", "Those whose last poll failed.", "status"))],
    ["due", new Gauge(about("godwit_feeds_due", "Those that wait for a poll.", "status"))],
  ] as const;
  const memory = new Gauge(about("process_resident_memory_bytes", "Memory in use."));
  const cpu = new Counter(about("process_cpu_seconds_total", "Processor time used."));

  return {
    request(route: string, status: number, seconds: number): void {
      requests.inc({ route, status });
      durations.observe(seconds);
    },
    refresh(result: RefreshResult): void {
      for (const [key, counter] of polls) counter.inc(result[key]);
    },
    text(totals: FeedTotal[]): Promise<string> {
      for (const [key, gauge] of feeds) {
        gauge.reset();
        for (const total of totals) gauge.set({ status: total.status }, total[key]);
      }
      const { user, system } = process.cpuUsage();
      memory.set(process.memoryUsage.rss());
      cpu.reset();
      cpu.inc((user + system) / 1e6);
      return registry.metrics();
    },
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
