import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Routes, Subscription } from "../../src/server/api/types.js";
import { api, messageOf } from "../data/api.js";
import { feedsById, loadQueries, reloadFeeds } from "../data/feeds.js";
import { listen } from "../data/live.js";
import { confirmRemoval } from "../shell/feed-actions.js";
import { go } from "../shell/router.js";
import { Button } from "../ui/controls.js";
import { Field, Form, verbatim } from "../ui/form.js";
import { countEntries, number, plural } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { toast } from "../ui/toast.js";
import { Health, healthOf } from "./health.js";
import { Facts, Item, Section } from "./page.js";

type Imported = Routes["POST /import"]["answer"];

interface Run {
  result: Imported;
  moved: Set<number>;
  ended: boolean;
}

/** The import that is going on or has just ended. It outlives the page, so the user can read meanwhile. */
export const importing = signal<Run | undefined>(undefined);

let listeners: (() => void)[] = [];

function close() {
  for (const stop of listeners) stop();
  importing.value = undefined;
}

async function follow(start: () => Promise<Imported>) {
  close();
  // The first feeds may be checked before the answer to the upload is here.
  const moved = new Set<number>();
  const from = location.pathname;
  let ended = false;
  const end = async () => {
    await reloadFeeds().catch(() => {});
    ended = true;
    if (importing.value) importing.value = { ...importing.value, ended };
  };
  listeners = [
    listen("progress", ({ outcome }) => outcome.moved && moved.add(outcome.feedId)),
    listen("refreshed", end),
    listen("refresh-failed", end),
  ];
  const result = await start();
  await Promise.all([reloadFeeds(), loadQueries()]);
  importing.value = { result, moved, ended };
  // A large file takes a while, and the user may have gone on to read.
  if (location.pathname === from) go("/add");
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
          OPML from any reader. With read marks and stars: FreshRSS’s ZIP or SQLite, Google Reader JSON, Newsboat’s
          cache.db, or a Godwit export.
        </span>
        <input type="file" disabled={Boolean(state.reading)} onChange={(event) => upload(event.currentTarget)} />
      </label>
      {state.problem && (
        <p class="problem" role="alert">
          {state.problem}
        </p>
      )}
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
              autocomplete="off"
              hint="From its Settings, API Keys. It is not stored."
              {...verbatim}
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
            name={
              <a class="name" href={`/subscriptions/${feed.id}`}>
                {feed.title}
              </a>
            }
            detail={feed.stoppedBecause ?? feed.lastError ?? feed.url}
          >
            <Health feed={feed} />
          </Item>
        ))}
      </ul>
    </Section>
  );
}

export function ImportReport({ run: { result, moved, ended } }: { run: Run }) {
  const feeds = result.added.flatMap((id) => feedsById.value.get(id) ?? []);
  const having = (...healths: string[]) => feeds.filter((feed) => healths.includes(healthOf(feed)));
  const [waiting, failing, dead] = [having("Waiting"), having("Failing", "Held"), having("Gone", "Missing")];
  const followed = having("Healthy").filter((feed) => moved.has(feed.id));
  const stopped = having("Finished", "Paused");
  const done = ended || !waiting.length;
  // A finished report has been seen once the user goes on to something else.
  useEffect(() => () => void (done && !/^\/(add|subscriptions\/)/.test(location.pathname) && close()), [done]);
  const { entries } = result;
  const remarks = [
    ...result.warnings,
    entries.added &&
      `${countEntries(entries.added)} came along: ${number(entries.unread)} unread, ${number(entries.starred)} starred.`,
    entries.marked && `${countEntries(entries.marked)} that you had got a mark.`,
    entries.skipped && `Skipped: ${countEntries(entries.skipped)}.`,
    result.existing.length && `You already had ${plural(result.existing.length, "feed")}.`,
    !done && "You can start reading while they are checked.",
    done && waiting.length && `${plural(waiting.length, "feed")} will be checked later.`,
  ];
  return (
    <>
      <Section
        title={`${done ? "Imported" : "Checking"} ${plural(result.added.length, "feed")}`}
        about={remarks.filter(Boolean).join(" ")}
      >
        {!done && <progress aria-label="Feeds checked" max={feeds.length} value={feeds.length - waiting.length} />}
        <Facts
          class="figures"
          facts={{
            Healthy: number(having("Healthy").length - followed.length),
            Moved: number(followed.length),
            Failing: number(failing.length),
            Dead: number(dead.length),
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
      <Group title="Failing" about="Godwit keeps trying, and tells you if they stay this way." feeds={failing} />
      <Group title="Moved" about="Godwit has followed them to their new addresses." feeds={followed} />
      {result.skipped.length > 0 && (
        <Section title="Skipped">
          <ul class="items">
            {result.skipped.map(({ title, reason }, index) => (
              <Item key={index} name={title ?? "Untitled"} detail={reason} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
