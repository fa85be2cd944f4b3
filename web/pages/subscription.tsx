import { useState } from "preact/hooks";
import type { PushStatus, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feedsById, notices, reloadFeeds, stateOf } from "../data/feeds.js";
import { confirmRemoval, refresh, resume } from "../shell/feed-actions.js";
import { NoticeCard } from "../shell/notice.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { countEntries, fromNow, longDate, webLink } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { FeedAccess } from "./access.js";
import { Chart } from "./bandwidth.js";
import { Facts, Page, Section, Shown, Status } from "./page.js";
import { Settings } from "./subscription-settings.js";

const When = ({ iso }: { iso: string }) => (
  <time dateTime={iso} title={longDate(iso)}>
    {fromNow(iso)}
  </time>
);

function Push({ status, feed }: { status: PushStatus; feed: Subscription }) {
  const push = status.subscriptions.find(({ feedId }) => feedId === feed.id);
  if (!push)
    return (
      <span class="soft">
        {status.enabled ? "Not in use. This feed is polled." : "Off, as the server has no public address."}
      </span>
    );
  const state = { active: "On", pending: "Asked for", failed: "Failed" }[push.state];
  return (
    <>
      {state}, by {push.kind === "websub" ? "WebSub" : "RSS cloud"}
      {push.lastPushAt && (
        <>
          ; last pushed <When iso={push.lastPushAt} />
        </>
      )}
      <p class="soft small">{push.hub}</p>
      {push.error && <p class="warn small">{push.error}</p>}
    </>
  );
}

function Backfill({ feed }: { feed: Subscription }) {
  const [outcome, setOutcome] = useState("");
  const start = async () => {
    setOutcome("");
    const { added, message } = await api("POST /feeds/{id}/backfill", { path: [feed.id] });
    setOutcome(added ? `Added ${countEntries(added)}. ${message}` : message);
  };
  return (
    <Section title="Older entries" about="Some feeds link to their archives. Those entries arrive as read.">
      <div class="row">
        <Button onClick={start}>Fetch older entries</Button>
        <p class="small" role="status">
          {outcome}
        </p>
      </div>
    </Section>
  );
}

function Overview({ feed }: { feed: Subscription }) {
  const push = useLoad(() => api("GET /push"), [feed.lastPollAt, feed.unread]).value;
  const site = webLink(feed.siteUrl);
  const due = feed.nextPollAt && Date.parse(feed.nextPollAt) > Date.now() ? <When iso={feed.nextPollAt} /> : "due now";
  return (
    <Section title="About" about={feed.description && <bdi>{feed.description}</bdi>}>
      <Facts
        facts={{
          Status: (
            <>
              <Status is={stateOf(feed)} /> {feed.stoppedBecause}
            </>
          ),
          Site: site && (
            <a href={site} target="_blank" rel="noreferrer">
              {site}
            </a>
          ),
          "Moved from": feed.movedFrom,
          "May be missing": feed.gaps.length > 0 && (
            <>
              {feed.gaps.map(({ from, to }) => (
                <p key={from}>
                  Entries between {longDate(from)} and {longDate(to)}
                </p>
              ))}
              <p class="soft small">They may have come and gone between two polls.</p>
            </>
          ),
          "Last poll": feed.lastPollAt && (
            <>
              <When iso={feed.lastPollAt} />
              {feed.lastHttpStatus && `, HTTP ${feed.lastHttpStatus}`}
            </>
          ),
          "Last error": !feed.stoppedBecause && feed.lastError,
          Push: push && <Push status={push} feed={feed} />,
          "Next poll": feed.status === "active" && (
            <>
              {due}
              <p class="soft small">{feed.nextPollReason}</p>
            </>
          ),
        }}
      />
      <div class="row">
        <a class="button" href={`/feed/${feed.id}`}>
          Entries
        </a>
        {feed.status === "active" ? (
          <>
            <Button onClick={() => refresh(feed.id)}>Check now</Button>
            <Button onClick={() => api("POST /feeds/{id}/pause", { path: [feed.id] }).then(reloadFeeds)}>Pause</Button>
          </>
        ) : (
          feed.status !== "held" && <Button onClick={() => resume(feed.id)}>Resume</Button>
        )}
        <RemoveButton onClick={() => confirmRemoval([feed.id])} />
      </div>
    </Section>
  );
}

function Past({ feed }: { feed: Subscription }) {
  const changes = [feed.url, feed.status, feed.lastPollAt];
  const history = useLoad(() => api("GET /feeds/{id}/history", { path: [feed.id] }), changes);
  const stats = useLoad(() => api("GET /stats", { query: { feed: feed.id, days: 30 } }), changes);
  const undoMove = () => api("POST /feeds/{id}/undo-move", { path: [feed.id] }).then(reloadFeeds);
  return (
    <>
      <Section title="History">
        <Shown loaded={history}>
          {(lines) => (
            <ol class="timeline">
              {lines.toReversed().map((line) => (
                <li key={line.id}>
                  <p>{line.message}</p>
                  <p class="soft small">{longDate(line.at)}</p>
                  {line.undoable && <Button onClick={undoMove}>Undo this move</Button>}
                </li>
              ))}
            </ol>
          )}
        </Shown>
      </Section>
      <Section title="Bandwidth" about="The last 30 days.">
        <Shown loaded={stats}>{(value) => <Chart stats={value} days={30} />}</Shown>
      </Section>
    </>
  );
}

export default function SubscriptionPage({ id }: { id: string }) {
  // The server also knows the ids of feeds that were merged into others.
  const loaded = useLoad(() => api("GET /feeds/{id}", { path: [id] }), [feedsById.value.has(Number(id))]);
  const feed = feedsById.value.get(loaded.value?.id ?? Number(id)) ?? loaded.value;
  return (
    <Page title={feed?.title ?? "Feed"} parent={history.state?.from ?? "/subscriptions"}>
      <Shown loaded={{ ...loaded, value: feed }}>
        {(feed) => (
          <>
            {notices.value
              .filter((notice) => notice.feedId === feed.id)
              .map((notice) => (
                <NoticeCard key={notice.id} notice={notice} />
              ))}
            <Overview feed={feed} />
            <Settings feed={feed} />
            <FeedAccess feed={feed} />
            <Backfill feed={feed} />
            <Past feed={feed} />
          </>
        )}
      </Shown>
    </Page>
  );
}
