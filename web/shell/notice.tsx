import type { FoundFeed, Notice, NoticeAnswer } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feedsById, reloadFeeds } from "../data/feeds.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { countEntries } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { confirmRemoval, refresh, resume } from "./feed-actions.js";
import { Found } from "./found-feed.js";

type Question = NonNullable<Notice["question"]>;

/** Each kind's name and tone, the most pressing first. */
export const kinds: Record<Notice["kind"], [string, string]> = {
  undelivered: ["Not delivered", "warn"],
  "different-feed": ["A different feed?", "warn"],
  gone: ["Gone", "bad"],
  missing: ["Missing", "bad"],
  finished: ["Finished", "soft"],
  failing: ["Failing", "warn"],
  "feed-found": ["Has a feed", "soft"],
};

export const hasStopped = (kind: Notice["kind"]) => ["gone", "missing", "finished"].includes(kind);

export const dismiss = (id: number) => api("DELETE /notices/{id}", { path: [id] });

const Side = ({ heading, feed }: { heading: string; feed: Question["current"] }) => (
  <section>
    <h3>{heading}</h3>
    <dl>
      <dt>Title</dt>
      <dd>
        <bdi>{feed.title ?? "None"}</bdi>
      </dd>
      <dt>Address</dt>
      <dd>{feed.url}</dd>
      <dt>Permanent id</dt>
      <dd>{feed.id ?? "None"}</dd>
    </dl>
  </section>
);

function Asking({ id, question }: { id: number; question: Question }) {
  const answer = (answer: NoticeAnswer, outcome: string) => async () => {
    const feed = await api("POST /notices/{id}/answer", { path: [id], body: { answer } });
    toast(`${outcome} ${feed.title}`);
    await reloadFeeds();
  };
  return (
    <>
      <p>Its address now leads to what looks like another feed. Start a new subscription?</p>
      <div class="sides">
        <Side heading="You subscribed to" feed={question.current} />
        <Side heading="It now leads to" feed={question.other} />
      </div>
      <p class="soft">
        They have {question.shared ? countEntries(question.shared) : "no entry"} in common. Whatever you choose, your
        entries and stars stay.
      </p>
      <div class="row">
        <Button onClick={answer("new", "Subscribed to")}>Start a new subscription</Button>
        <Button onClick={answer("same", "Moved")}>It’s the same feed</Button>
        <Button onClick={answer("stay", "Paused")}>Stay, and pause it</Button>
      </div>
    </>
  );
}

function Telling({ notice: { id, feedId, kind, message, offers } }: { notice: Notice }) {
  // The message would repeat the name and the badge above it.
  const reason = kind !== "failing" && feedsById.value.get(feedId)?.stoppedBecause;
  const take = ({ url, selector }: FoundFeed) =>
    refresh(feedId, async () => {
      const body = { url, page: Boolean(selector), pageSelector: selector ?? null };
      const { status } = await api("PATCH /feeds/{id}", { path: [feedId], body });
      if (status !== "active") await api("POST /feeds/{id}/resume", { path: [feedId] });
    });
  return (
    <>
      <p>{reason ? `${reason} It is no longer checked, and its entries stay.` : message}</p>
      {offers.map((offer) => (
        <div key={offer.url} class="attachment">
          <div class="stack grow">
            <Found found={offer} />
            <div class="row">
              <Button onClick={() => take(offer)}>{offer.selector ? "Go on from this page" : "Use this feed"}</Button>
            </div>
          </div>
        </div>
      ))}
      <div class="row">
        {kind === "failing" && <Button onClick={() => refresh(feedId)}>Try now</Button>}
        {hasStopped(kind) && <Button onClick={() => resume(feedId)}>Resume</Button>}
        <Button onClick={() => dismiss(id).then(reloadFeeds)}>Dismiss</Button>
        <RemoveButton onClick={() => confirmRemoval([feedId])} />
      </div>
    </>
  );
}

const Undelivered = ({ notice: { id, message } }: { notice: Notice }) => (
  <article class="notice">
    <h2 class="row">
      <a class="grow" href="/destinations">
        Destinations
      </a>
      <span class="badge warn">{kinds.undelivered[0]}</span>
    </h2>
    <p>{message}</p>
    <div class="row">
      <a class="button" href="/destinations">
        See the deliveries
      </a>
      <Button onClick={() => dismiss(id).then(reloadFeeds)}>Dismiss</Button>
    </div>
  </article>
);

/** With `named`, it says which feed it is about: for places that are not that feed's own. */
export function NoticeCard({ notice, named }: { notice: Notice; named?: boolean }) {
  if (notice.kind === "undelivered") return <Undelivered notice={notice} />;
  const title = feedsById.value.get(notice.feedId)?.title ?? "A feed";
  const [name, tone] = kinds[notice.kind];
  return (
    <article class="notice">
      <h2 class="row">
        {named && <FeedIcon id={notice.feedId} title={title} />}
        {named && (
          <a class="grow" href={`/subscriptions/${notice.feedId}`}>
            <bdi>{title}</bdi>
          </a>
        )}
        <span class={`badge ${tone}`}>{name}</span>
      </h2>
      {notice.question ? <Asking id={notice.id} question={notice.question} /> : <Telling notice={notice} />}
    </article>
  );
}
