// The forms that start an import, and the report on how its feeds fared.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { MINUTE } from "../../src/duration.js";
import { groupBy } from "../../src/groups.js";
import { healthOf, OFFLINE } from "../../src/reader/transfer/health.js";
import type { Routes, Subscription } from "../../src/server/api/types.js";
import { api, messageOf } from "../data/api.js";
import { ownName } from "../data/base.js";
import { feedsById, loadQueries, reloadFeeds, stateOf } from "../data/feeds.js";
import { listen } from "../data/live.js";
import { confirmRemoval } from "../shell/feed-actions.js";
import { address, go } from "../shell/router.js";
import { Button, Problem } from "../ui/controls.js";
import { Field, Form, typedOnce, verbatim } from "../ui/form.js";
import { countEntries, number, plural } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { toast } from "../ui/toast.js";
import { Facts, Item, List, Section, Status, session } from "./page.js";

type Imported = Routes["POST /import"]["answer"];

interface Run {
  result: Imported;
  /** Set once the first refresh is over, to why it left feeds unchecked, or else to "". */
  ended?: string;
}

/** The report is kept for this tab and user, so that it outlives a reload. */
const storageKey = () => ownName(`import ${session()?.user.id} ${session()?.user.name}`);

/** The import that is going on or has just ended. It outlives the page, so the user can read meanwhile. */
export const importing = signal<Run | undefined>(
  JSON.parse(sessionStorage.getItem(storageKey()) ?? "null") ?? undefined,
);

function show(run: Run | undefined) {
  importing.value = run;
  try {
    sessionStorage.removeItem(storageKey());
    if (run) sessionStorage.setItem(storageKey(), JSON.stringify(run));
  } catch {
    // A report that is too large to keep is still shown.
  }
}

const close = () => show(undefined);

/** The refresh may be over before the answer to the upload is here. */
let ended: Run["ended"];

async function end(reason: string) {
  if (importing.value) await reloadFeeds().catch(() => {});
  ended = reason;
  if (importing.value) show({ ...importing.value, ended });
}

listen("refreshed", ({ offline }) => end(offline ? OFFLINE : ""));
listen("refresh-failed", ({ message }) => end(message));

async function follow(start: () => Promise<Imported>) {
  close();
  ended = undefined;
  const from = address.peek().pathname;
  const result = await start();
  await Promise.all([reloadFeeds(), loadQueries()]);
  show({ result, ended });
  // A large file takes a while, and the user may have gone on to read.
  if (address.peek().pathname === from) go("/add");
  else toast("The import is done. Its report is under Add feeds.");
}

export function ImportSources() {
  const [state, setState] = useState<{ reading?: string; problem?: string }>({});
  const upload = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    setState({ reading: file.name });
    try {
      await follow(() => api("POST /import", { file }));
    } catch (error) {
      setState({ problem: messageOf(error) });
      input.value = "";
    }
  };
  return (
    <>
      <label class="drop">
        <Icon name="share" />
        <strong>{state.reading ? `Reading ${state.reading}…` : "Choose a file, or drop it here"}</strong>
        <span class="soft small">
          OPML from any reader, a list of addresses, or YouTube’s subscriptions.csv. With read marks and stars:
          FreshRSS’s ZIP or SQLite, Google Reader JSON, Newsboat’s cache.db, or a Godwit export.
        </span>
        <input type="file" disabled={Boolean(state.reading)} onChange={(event) => upload(event.currentTarget)} />
      </label>
      <Problem text={state.problem} />
      <details>
        <summary>From a running Miniflux</summary>
        <Form
          submit="Import from Miniflux"
          onSubmit={(values) =>
            follow(() => api("POST /import/miniflux", { body: { url: values("server").trim(), key: values("key") } }))
          }
        >
          <div class="columns">
            <Field
              label="Miniflux’s address"
              name="server"
              required
              inputMode="url"
              placeholder="https://miniflux.example.org"
              {...verbatim}
            />
            <Field
              label="API key"
              name="key"
              required
              hint="From its Settings, API Keys. It is not stored."
              {...typedOnce}
            />
          </div>
        </Form>
      </details>
    </>
  );
}

function Group({ title, about, feeds }: { title: string; about: string; feeds: Subscription[] }) {
  if (!feeds.length) return null;
  return (
    <Section title={title} about={about}>
      <ul class="items">
        {feeds.map((feed) => (
          <Item
            key={feed.id}
            name={feed.title}
            href={`/subscriptions/${feed.id}`}
            detail={feed.stoppedBecause ?? feed.lastError ?? (feed.lastPollAt ? null : feed.nextPollReason) ?? feed.url}
          >
            <Status is={stateOf(feed)} />
          </Item>
        ))}
      </ul>
    </Section>
  );
}

/** With a margin for this device's clock. */
const isPutOff = ({ nextPollAt }: Subscription) => new Date(nextPollAt ?? 0).getTime() > Date.now() + MINUTE / 2;

function Remarks({ title, about, lines }: { title: string; about?: string; lines: Imported["notes"] }) {
  if (!lines.length) return null;
  return (
    <Section title={title} about={about}>
      <List rows={[...lines.entries()]} first={20}>
        {([index, line]) => <Item key={index} name={line.title ?? line.reason} detail={line.title && line.reason} />}
      </List>
    </Section>
  );
}

export function ImportReport({ run: { result, ended } }: { run: Run }) {
  const known = (ids: number[]) => ids.flatMap((id) => feedsById.value.get(id) ?? []);
  const feeds = known(result.added);
  const groups = groupBy(feeds, (feed) => {
    // A full export also brings its feeds' earlier moves.
    const moved = Boolean(feed.movedFrom) && result.kind !== "godwit";
    return healthOf({ ...feed, moved, failed: Boolean(feed.lastError), polled: Boolean(feed.lastHttpStatus) });
  });
  const { healthy = [], moved = [], held = [], dead = [], failing = [], waiting = [] } = Object.fromEntries(groups);
  const stopped = [...(groups.get("finished") ?? []), ...(groups.get("paused") ?? [])];
  // The refresh may have ended during a reload. It has then put off each feed that it could not check.
  const done = ended !== undefined || waiting.every(isPutOff);
  // A finished report has been seen once the user goes on to something else.
  useEffect(() => () => void (done && !/^\/(add|subscriptions\/)/.test(address.peek().pathname) && close()), [done]);
  const { entries } = result;
  const remarks = [
    ...result.warnings,
    entries.added &&
      `${countEntries(entries.added)} came along: ${number(entries.unread)} unread, ${number(entries.starred)} starred.`,
    entries.marked && `${countEntries(entries.marked)} that you had got a mark.`,
    entries.skipped && `Skipped: ${countEntries(entries.skipped)}.`,
    result.existing.length && `You already had ${plural(result.existing.length, "feed")}.`,
    !done && "You can start reading while they are checked.",
    done && waiting.length && `${plural(waiting.length, "feed")} will be checked later. ${ended ?? ""}`,
  ];
  return (
    <>
      <Section
        title={`${done ? "Imported" : "Checking"} ${plural(result.added.length, "feed")}`}
        about={remarks.filter(Boolean).join(" ")}
      >
        {!done && <progress aria-label="Feeds checked" max={feeds.length} value={feeds.length - waiting.length} />}
        <Facts
          kind="figures"
          facts={{
            Healthy: number(healthy.length),
            Moved: number(moved.length),
            Failing: number(failing.length),
            Dead: number(dead.length),
            Held: held.length > 0 && number(held.length),
            Stopped: stopped.length > 0 && number(stopped.length),
          }}
        />
        <div class="row">
          <a class="button primary" href="/unread">
            Start reading
          </a>
          <Button onClick={close}>Add more</Button>
          {done && dead.length > 0 && (
            <Button class="danger" onClick={() => confirmRemoval(dead.map((feed) => feed.id))}>
              Remove the dead…
            </Button>
          )}
        </div>
      </Section>
      <Group title="Dead" about="Their sites no longer have them, so they are not checked any more." feeds={dead} />
      <Group
        title="Stopped"
        about="They are finished or paused, so they are not checked. Their entries are here to read."
        feeds={stopped}
      />
      <Group title="Held" about="Their addresses now lead to other feeds. Decide under Notices." feeds={held} />
      <Group title="Failing" about="Godwit keeps trying, and tells you if they stay this way." feeds={failing} />
      <Group title="Moved" about="Godwit has followed them to their new addresses." feeds={moved} />
      <Group title="Not checked yet" about="Godwit tries them again by itself." feeds={done ? waiting : []} />
      <Remarks title="Skipped" lines={result.skipped} />
      <Remarks title="Notes" about="These were imported, but not quite as they were." lines={result.notes} />
      <Remarks
        title="Already yours"
        lines={known(result.existing).map(({ title, folder }) => ({ title, reason: `In ${folder ?? "no folder"}` }))}
      />
    </>
  );
}
