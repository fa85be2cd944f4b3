import type { Command } from "commander";
import { parseOpml } from "../../formats/opml.js";
import type { Reader } from "../../reader/reader.js";
import type { Added, PollOutcome } from "../../reader/types.js";
import { examples, readInput } from "../arguments.js";
import { type Line, styled, withoutPasswords } from "../output.js";
import { refreshWithProgress } from "../polling.js";
import type { Session } from "../session.js";
import { count, countEntries } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("import")
    .description("add the subscriptions of an OPML file")
    .argument("<file>", "the file, or - for standard input")
    .option("--no-refresh", "do not poll the new feeds now; they are due at the next refresh")
    .addHelpText("after", examples("import subscriptions.opml", "import - --no-refresh < subscriptions.opml"))
    .action(async (file: string, { refresh }: { refresh: boolean }) => {
      const opml = parseOpml(await readInput(file));
      const reader = await session.reader();
      const added = await reader.addSubscriptions(opml.outlines);
      const outcomes = refresh ? await poll(reader, added.added) : [];
      const report = reportOn({ ...added, skipped: [...opml.skipped, ...added.skipped] }, outcomes);
      session.print(report, lines(report, refresh));
    });
}

const poll = async (reader: Reader, feeds: number[]) =>
  feeds.length ? (await refreshWithProgress(reader, { feeds })).outcomes : [];

const HEALTH = ["healthy", "moved", "dead", "failing", "waiting"] as const;

function health({ status, result, moved }: PollOutcome): (typeof HEALTH)[number] {
  if (status !== "active") return "dead";
  if (result === "failed") return "failing";
  return result === "waiting" ? "waiting" : moved ? "moved" : "healthy";
}

function reportOn({ added, existing, skipped }: Added, outcomes: PollOutcome[]) {
  const feeds = outcomes.map((outcome) => ({ ...outcome, health: health(outcome) }));
  const counts = HEALTH.map((name) => [name, feeds.filter((feed) => feed.health === name).length]);
  return {
    added: added.length,
    existing: existing.length,
    skipped: skipped.length,
    entries: outcomes.reduce((sum, outcome) => sum + outcome.added, 0),
    ...(Object.fromEntries(counts) as Record<(typeof HEALTH)[number], number>),
    attention: feeds.filter((feed) => feed.health !== "healthy").sort((a, b) => a.feedId - b.feedId),
    // A line without a name is often called by its address.
    skippedLines: skipped.map(({ title, reason }) => ({ title: title && withoutPasswords(title), reason })),
  };
}

function lines(report: ReturnType<typeof reportOn>, refreshed: boolean): Line[] {
  const { added, existing, skipped, entries } = report;
  const totals = [
    `Added ${count(added, "feed")}`,
    existing && `${existing} already subscribed`,
    skipped && `${skipped} skipped`,
  ];
  const polled = HEALTH.filter((name) => report[name]).map((name) => `${report[name]} ${name}`);
  return [
    ...report.attention.map(({ health, feedId, title, url, status, error }): Line => {
      const detail = {
        moved: `now at ${url}`,
        dead: `${status}, and no longer polled. ${error ?? ""}`,
        waiting: "its server has asked for a pause",
      }[health as string];
      return [
        styled(health === "moved" ? "cyan" : "red", health.padEnd(9)),
        `${title} (feed ${feedId}): ${detail ?? error}`.trimEnd(),
      ];
    }),
    ...report.skippedLines.map(
      ({ title, reason }): Line => [styled("yellow", "skipped  "), title ? `${title}: ${reason}` : reason],
    ),
    `${totals.filter(Boolean).join(", ")}.`,
    ...(polled.length ? [`Stored ${countEntries(entries)}. Feeds: ${polled.join(", ")}.`] : []),
    ...(added && !refreshed ? ["To fetch their entries: godwit refresh"] : []),
  ];
}
