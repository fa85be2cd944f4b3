// Runs a refresh in the terminal, and says how it went.
import type { Reader } from "../reader/reader.js";
import type { PollOutcome, RefreshOptions, RefreshResult } from "../reader/types.js";
import { tuneForPolling } from "./engine.js";
import { complain, type Line } from "./output.js";
import { progressBar } from "./progress.js";
import { stopSignal } from "./signals.js";
import { labelled } from "./table.js";
import { count, countEntries, feedName, size } from "./wording.js";

/** Refreshes under a progress bar. Ctrl-C ends it early, as a failure, and what has been polled stays. */
export async function refreshWithProgress(reader: Reader, options: RefreshOptions) {
  const bar = progressBar();
  const signal = stopSignal();
  const outcomes: PollOutcome[] = [];
  const onProgress: RefreshOptions["onProgress"] = ({ done, total, outcome }) => {
    if (outcomes.push(outcome) === 1) tuneForPolling();
    bar.update(done, total, outcome.title);
  };
  const result = await reader.refresh({ ...options, signal, onProgress }).finally(bar.end);
  if (signal.aborted) {
    complain("Interrupted. The next refresh goes on from here.");
    process.exitCode = 1;
  }
  return { result, outcomes };
}

export function describeRefresh(result: RefreshResult): string {
  const others = (["updated", "moved", "stopped", "failed"] as const)
    .filter((name) => result[name])
    .map((name) => `${name === "updated" ? countEntries(result[name]) : count(result[name], "feed")} ${name}`);
  return [
    `Polled ${count(result.polled, "feed")} (${size(result.bytes)}):`,
    `${[count(result.added, "new entry", "new entries"), ...others].join(", ")}.`,
    result.waiting && `${count(result.waiting, "feed")} not asked, since the server has asked for a pause.`,
    result.offline && "This machine seems to be offline, so no feed is blamed.",
  ]
    .filter(Boolean)
    .join(" ");
}

export const failureLines = ({ feedId, title, error }: PollOutcome): Line[] =>
  labelled("red", "Failed: ", `${feedName({ id: feedId, title })}: ${error}`);
