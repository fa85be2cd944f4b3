import { useState } from "preact/hooks";
import { DAY } from "../../src/duration.js";
import type { Stats } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Empty } from "../ui/controls.js";
import { Choice } from "../ui/form.js";
import { number, plural, size } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Facts, Item, List, Page, Section, Shown } from "./page.js";

const dayName = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

const SAVINGS = [
  ["savedBySchedule", "Not asking", "Each feed is checked as often as it posts. Estimated, against every 30 minutes."],
  ["savedByValidators", "Asking only for changes", "The site answered that nothing, or little, was new. Estimated."],
  ["savedByCompression", "Compression", "Measured."],
  ["savedByDigest", "Hanging up early", "The checksum in the headers was known already. Estimated."],
] as const;

const savedIn = (traffic: Stats["total"]) => SAVINGS.reduce((sum, [field]) => sum + traffic[field], 0);

export function Chart({ stats, days }: { stats: Stats; days: number }) {
  const byDay = new Map(stats.days.map((day) => [day.day, day]));
  const last = Math.max(Date.now(), Date.parse(stats.days.at(-1)?.day ?? "") || 0);
  const bars = Array.from({ length: days }, (_, index) => {
    const date = new Date(last - (days - 1 - index) * DAY);
    const traffic = byDay.get(date.toISOString().slice(0, 10));
    return { name: dayName.format(date), spent: traffic?.bytes ?? 0, saved: traffic ? savedIn(traffic) : 0 };
  });
  const top = Math.max(1, ...bars.map((bar) => bar.spent + bar.saved));
  const height = (bytes: number) => ({ height: bytes ? `max(1px, ${(100 * bytes) / top}%)` : "0" });
  const { requests, requestsAvoided, handshakes, resumedHandshakes } = stats.total;
  const [spent, saved] = [size(stats.total.bytes), size(savedIn(stats.total))];
  return (
    <>
      <Facts
        kind="figures"
        facts={{
          Spent: spent,
          "Saved, about": saved,
          Requests: (
            <>
              {number(requests)} <small>{number(Math.round(requestsAvoided))} avoided</small>
            </>
          ),
          "TLS handshakes": handshakes > 0 && (
            <>
              {number(handshakes)} <small>{number(resumedHandshakes)} resumed</small>
            </>
          ),
        }}
      />
      <figure class="chart">
        <figcaption class="row">
          <span class="grow">{size(top)} a day</span>
          <i class="spent" /> Spent <i class="saved" /> Saved
        </figcaption>
        <div class="bars" role="img" aria-label={`By day, over ${days} days: ${spent} spent and ${saved} saved`}>
          {bars.map((bar) => (
            <div key={bar.name} title={`${bar.name}: ${size(bar.spent)} spent, ${size(bar.saved)} saved`}>
              <span class="saved" style={height(bar.saved)} />
              <span class="spent" style={height(bar.spent)} />
            </div>
          ))}
        </div>
        <div class="row">
          <span class="grow">{bars[0]?.name}</span>
          {bars.at(-1)?.name}
        </div>
      </figure>
    </>
  );
}

function Report({ stats, days }: { stats: Stats; days: number }) {
  const { total } = stats;
  if (!total.requests)
    return <Empty icon="feeds" title="No polls yet" about="What checking your feeds costs will be shown here." />;
  return (
    <>
      <div class="stack">
        <Chart stats={stats} days={days} />
      </div>
      <Section title="How it was saved">
        <ul class="items">
          {SAVINGS.map(([field, name, detail]) => (
            <Item key={field} name={name} detail={detail}>
              {size(total[field])}
            </Item>
          ))}
        </ul>
      </Section>
      <Section title="Feeds that cost most">
        <List rows={stats.feeds} first={10}>
          {(feed) => (
            <Item
              key={feed.feedId}
              name={feed.title}
              href={`/subscriptions/${feed.feedId}`}
              detail={plural(feed.requests, "request")}
            >
              {size(feed.bytes)}
            </Item>
          )}
        </List>
      </Section>
    </>
  );
}

export default function Bandwidth() {
  const [days, setDays] = useState(30);
  const loaded = useLoad(async () => ({ days, stats: await api("GET /stats", { query: { days } }) }), [days]);
  return (
    <Page title="Bandwidth" group="Feeds">
      <div class="row">
        <Choice
          label="Period"
          value="30"
          options={{ "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days" }}
          onChange={(value) => setDays(Number(value))}
        />
      </div>
      <Shown loaded={loaded}>{(report) => <Report {...report} />}</Shown>
    </Page>
  );
}
