// `godwit import`: imports a file or a running Miniflux, polls the new feeds, and reports how they fared.
import { invalid } from "../../errors.js";
import { HEALTH, type Health, healthOf, OFFLINE } from "../../reader/transfer/health.js";
import type { Imported } from "../../reader/transfer/types.js";
import type { PollOutcome } from "../../reader/types.js";
import { isUrl } from "../arguments.js";
import { command } from "../command.js";
import { type Line, withoutPasswords } from "../output.js";
import { readPassword } from "../password.js";
import { refreshWithProgress } from "../polling.js";
import { progressBar } from "../progress.js";
import { getReader, print } from "../session.js";
import { labelled } from "../table.js";
import { count, countEntries, feedName } from "../wording.js";

command("import", "add the feeds of an OPML file, or another reader's feeds and entries with their marks")
  .argument(
    "<source>",
    "OPML, FreshRSS's ZIP or SQLite, Google Reader JSON, Newsboat's urls or cache.db, a list of addresses, YouTube's subscriptions.csv or a full export; - is standard input",
  )
  .option(
    "--miniflux",
    "the source is the address of a running Miniflux; its API key is MINIFLUX_API_KEY, or asked for",
  )
  .option("--no-refresh", "do not poll the new feeds now; they are due at the next refresh")
  .examples(
    "import subscriptions.opml",
    "import ~/.newsboat/cache.db",
    "import --miniflux https://miniflux.example.org",
  )
  .action(async (source: string, { refresh, miniflux }: { refresh: boolean; miniflux?: boolean }) => {
    if (!miniflux && isUrl(source)) throw invalid("Give a file, or add --miniflux if that is a Miniflux's address.");
    const key = miniflux ? process.env.MINIFLUX_API_KEY || (await readPassword("Miniflux API key: ")) || "" : "";
    const reader = await getReader();
    const bar = progressBar();
    const options = { onProgress: (done: number, total: number) => bar.update(done, total, "entries") };
    const imported = await (miniflux
      ? reader.transfer.importMiniflux({ url: source, key }, options)
      : reader.transfer.importFile(source === "-" ? process.stdin : source, options)
    ).finally(bar.end);
    const feeds = refresh ? imported.added : [];
    const polled = feeds.length ? await refreshWithProgress(reader, { feeds }) : undefined;
    if (polled?.result.offline) imported.warnings.push(OFFLINE);
    const report = reportOn(imported, polled?.outcomes ?? [], polled?.result.offline);
    print(report, lines(report, refresh));
  });

/** A line without a name is often called by its address. */
const printable = ({ title, reason }: Imported["notes"][number]) => ({
  title: title && withoutPasswords(title),
  reason,
});

function reportOn(imported: Imported, outcomes: PollOutcome[], offline = false) {
  const { kind, added, existing, skipped, notes, warnings, entries } = imported;
  const feeds = outcomes.map((outcome) => {
    const polled = outcome.result !== "waiting" && !offline;
    return { ...outcome, health: healthOf({ ...outcome, polled, failed: polled && outcome.result === "failed" }) };
  });
  const counts = HEALTH.map((name) => [name, feeds.filter((feed) => feed.health === name).length]);
  return {
    kind,
    added: added.length,
    existing: existing.length,
    skipped: skipped.length,
    warnings,
    imported: entries,
    entries: outcomes.reduce((sum, outcome) => sum + outcome.added, 0),
    ...(Object.fromEntries(counts) as Record<Health, number>),
    attention: feeds
      .filter((feed) => feed.health !== "healthy")
      .sort((a, b) => HEALTH.indexOf(a.health) - HEALTH.indexOf(b.health) || a.feedId - b.feedId),
    skippedLines: skipped.map(printable),
    notes: notes.map(printable),
  };
}

function importedLine({ added, unread, starred, existing, marked }: Imported["entries"]): string {
  const had = existing
    ? ` You had ${existing} already${marked ? `, of which ${marked} took the source's marks` : ""}.`
    : "";
  return `Imported ${countEntries(added)}: ${unread} unread, ${starred} starred.${had}`;
}

const remarks = (label: string, all: Imported["notes"]) =>
  all.flatMap(({ title, reason }) => labelled("yellow", label, title ? `${title}: ${reason}` : reason));

function lines(report: ReturnType<typeof reportOn>, refreshed: boolean): Line[] {
  const { added, existing, skipped, entries } = report;
  const totals = [
    `Added ${count(added, "feed")}`,
    existing && `${existing} already subscribed`,
    skipped && `${skipped} skipped`,
  ];
  const isList = report.kind === "opml" || report.kind === "list";
  const polled = HEALTH.filter((name) => report[name]).map((name) => `${report[name]} ${name}`);
  return [
    ...report.attention.flatMap(({ health, feedId, title, url, status, error }) => {
      const detail = {
        moved: `now at ${url}`,
        finished: "its publisher has ended it",
        dead: `${status}, and no longer polled. ${error ?? ""}`,
        held: "its address now leads to a different feed. See godwit notices",
        waiting: error ?? "its server has asked for a pause",
      }[health as string];
      const style = health === "moved" || health === "finished" ? "cyan" : "red";
      return labelled(style, health.padEnd(9), `${feedName({ id: feedId, title })}: ${detail ?? error}`);
    }),
    ...remarks("skipped  ", report.skippedLines),
    ...remarks("note     ", report.notes),
    ...report.warnings.flatMap((warning) => labelled("yellow", "warning  ", warning)),
    `${totals.filter(Boolean).join(", ")}.`,
    ...(isList ? [] : [importedLine(report.imported)]),
    ...(polled.length
      ? [`Stored ${isList ? countEntries(entries) : `${entries} more from the feeds`}. Feeds: ${polled.join(", ")}.`]
      : []),
    ...(added && !refreshed ? ["To fetch their entries: godwit refresh"] : []),
  ];
}
