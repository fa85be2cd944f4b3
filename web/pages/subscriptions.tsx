import { useState } from "preact/hooks";
import type { BulkAction, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, lineage, reloadFeeds } from "../data/feeds.js";
import { changeFeeds, confirmRemoval } from "../shell/feed-actions.js";
import { go, parameter } from "../shell/router.js";
import { Button, Empty } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { Choice, Field } from "../ui/form.js";
import { number, plural } from "../ui/format.js";
import { Health, healthOf } from "./health.js";
import { FolderField, Page, Section } from "./page.js";

/** More rows than this wait for a press, so that typing in the filter stays quick. */
const AT_FIRST = 300;

function renameFolder(folder: string) {
  const field = (
    <Field
      label="Name"
      name="name"
      defaultValue={folder}
      hint="A slash puts it inside another folder. With no name, its feeds stay, in no folder."
    />
  );
  ask("Rename folder", field, "Rename", async (values) => {
    const name = values("name").trim() || null;
    await api("POST /folders/rename", { body: { folder, name } });
    await reloadFeeds();
    go(`/subscriptions${name ? `?${new URLSearchParams({ folder: name })}` : ""}`, { replace: true });
  });
}

function Actions({ ids }: { ids: number[] }) {
  const edit = (changes: BulkAction["changes"]) => changeFeeds({ ids, action: "edit", changes });
  const move = () =>
    ask(`Move ${plural(ids.length, "feed")}`, <FolderField />, "Move", (values) =>
      edit({ folder: values("folder").trim() || null }),
    );
  const share = () => {
    const choice = (
      <Choice
        label="Their entries"
        name="shareable"
        options={[
          ["", "Stay private"],
          ["on", "May appear in feeds that I publish"],
        ]}
      />
    );
    ask(`Sharing of ${plural(ids.length, "feed")}`, choice, "Save", (values) =>
      edit({ shareable: Boolean(values("shareable")) }),
    );
  };
  return (
    <>
      <Button onClick={move}>Move…</Button>
      <Button onClick={() => changeFeeds({ ids, action: "pause" })}>Pause</Button>
      <Button onClick={() => changeFeeds({ ids, action: "resume" })}>Resume</Button>
      <Button onClick={share}>Sharing…</Button>
      <Button class="danger" onClick={() => confirmRemoval(ids)}>
        Remove…
      </Button>
    </>
  );
}

function Table({ shown }: { shown: Subscription[] }) {
  const [ticked, setTicked] = useState(new Set<number>());
  const [whole, setWhole] = useState(false);
  // Nothing that a filter hides is acted on.
  const ids = shown.map((feed) => feed.id).filter((id) => ticked.has(id));
  const all = ids.length === shown.length;
  const tick = (id: number) => setTicked(new Set(ticked.has(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  if (!shown.length) return <Empty icon="feeds" title={feeds.value.length ? "No feed matches" : "No feeds yet"} />;
  return (
    <>
      <div class="bulk row">
        <label class="check">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={all}
            indeterminate={!all && ids.length > 0}
            onChange={() => setTicked(new Set(all ? [] : shown.map((feed) => feed.id)))}
          />
          {ids.length ? `${number(ids.length)} selected` : plural(shown.length, "feed")}
        </label>
        {ids.length > 0 && <Actions ids={ids} />}
      </div>
      <ul class="items">
        {(whole ? shown : shown.slice(0, AT_FIRST)).map((feed) => (
          <li key={feed.id}>
            <input
              type="checkbox"
              aria-label={`Select ${feed.title}`}
              checked={ticked.has(feed.id)}
              onChange={() => tick(feed.id)}
            />
            <FeedIcon id={feed.id} title={feed.title} />
            <div class="grow">
              <p class="cut" dir="auto">
                <a class="name" href={`/subscriptions/${feed.id}`}>
                  {feed.title}
                </a>
              </p>
              <p class="cut soft small">
                {feed.folder && (
                  <>
                    <bdi>{feed.folder}</bdi> ·{" "}
                  </>
                )}
                {feed.stoppedBecause ?? feed.lastError ?? feed.url.replace(/^https?:\/\//, "")}
              </p>
            </div>
            {feed.shareable && <span class="badge soft">Shareable</span>}
            {healthOf(feed) !== "Healthy" && <Health feed={feed} />}
          </li>
        ))}
      </ul>
      {!whole && shown.length > AT_FIRST && (
        <Button onClick={() => setWhole(true)}>Show all {number(shown.length)}</Button>
      )}
    </>
  );
}

export default function Subscriptions() {
  const [text, setText] = useState("");
  const [health, setHealth] = useState("");
  const folder = parameter("folder");
  const healths = [...new Set([...feeds.value.map(healthOf), health])].filter(Boolean).sort();
  const shown = feeds.value.filter(
    (feed) =>
      (!folder || lineage(feed.folder).includes(folder)) &&
      (!health || healthOf(feed) === health) &&
      `${feed.title} ${feed.folder ?? ""} ${feed.url}`.toLowerCase().includes(text.trim().toLowerCase()),
  );
  return (
    <Page title="Subscriptions" group="Feeds">
      {folder && (
        <Section title={`Folder: ${folder}`}>
          <div class="row">
            <Button onClick={() => renameFolder(folder)}>Rename folder…</Button>
            <a class="button" href="/subscriptions" data-replace>
              Show all folders
            </a>
          </div>
        </Section>
      )}
      <div class="stack">
        <div class="filters">
          <Field
            label="Filter"
            type="search"
            placeholder="Name, folder or address"
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <Choice
            label="Health"
            options={[["", "Any"], ...healths.map((name): [string, string] => [name, name])]}
            onChange={setHealth}
          />
          <a class="button primary" href="/add">
            Add feeds
          </a>
        </div>
        <Table shown={shown} />
      </div>
    </Page>
  );
}
