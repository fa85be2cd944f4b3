import type { FeedRef, Stats, Traffic } from "../../reader/types.js";
import { FEED, feedRef, wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import type { Line } from "../output.js";
import { print } from "../session.js";
import { type Column, table } from "../table.js";
import { count, countEntries, size } from "../wording.js";

/** More rows would scroll the totals away. */
const MOST_FEEDS = 20;
const ESTIMATES = ["requestsAvoided", "savedBySchedule", "savedByValidators", "savedByDigest"];

command("stats", "show requests and bytes spent and saved, per day and per feed")
  .argument("[feed]", `only this feed: ${FEED}`, feedRef)
  .option("--days <n>", "how many days back", wholeNumber, 30)
  .examples("stats", "stats 3 --days 7")
  .withReader(async (reader, feed: FeedRef | undefined, { days }: { days: number }) => {
    const stats = await reader.stats({ feed, days });
    print({ ...stats, estimates: ESTIMATES }, () => lines(stats, days));
  });

const bytes = (heading: string, field: keyof Traffic): Column<Traffic> => ({
  heading,
  text: (traffic) => size(traffic[field]),
  right: true,
});

const COLUMNS: Column<Traffic>[] = [
  { heading: "REQUESTS", text: ({ requests }) => requests, right: true },
  bytes("SPENT", "bytes"),
  bytes("SCHEDULE~", "savedBySchedule"),
  bytes("304/226~", "savedByValidators"),
  bytes("CHECKSUM~", "savedByDigest"),
  bytes("COMPRESSED", "savedByCompression"),
];

function lines({ total, days, feeds }: Stats, span: number): Line[] {
  const spent = `In the last ${count(span, "day")}: ${count(total.requests, "request")}, ${size(total.bytes)}.`;
  if (!days.length) return [spent];
  const avoided = count(Math.round(total.requestsAvoided), "request");
  return [
    spent,
    `TLS: ${count(total.handshakes, "handshake")}, of which ${total.resumedHandshakes} resumed a session.`,
    "Saved by",
    `  the schedule          ${size(total.savedBySchedule)} in ${avoided} (estimate)`,
    `  304 and 226 answers   ${size(total.savedByValidators)} (estimate)`,
    `  a known checksum      ${size(total.savedByDigest)} (estimate)`,
    `  compression           ${size(total.savedByCompression)}`,
    `Unchanged: ${count(total.parsesAvoided, "body", "bodies")} not parsed, ${countEntries(total.writesAvoided)} not written.`,
    "",
    ...table(days, [{ heading: "DAY (UTC)", text: ({ day }) => day }, ...COLUMNS]),
    "",
    ...table(feeds.slice(0, MOST_FEEDS), [
      { heading: "ID", text: ({ feedId }) => feedId, right: true },
      { heading: "FEED", text: ({ title }) => title, shrinkTo: 10 },
      ...COLUMNS,
    ]),
    "",
    ...(feeds.length > MOST_FEEDS ? [`These ${MOST_FEEDS} of ${feeds.length} feeds spent most. --json has all.`] : []),
    "The last four columns are bytes saved; ~ marks an estimate.",
    "The schedule is set against polling every half hour.",
  ];
}
