import { useState } from "preact/hooks";
import { cleanFolder } from "../../src/query/folders.js";
import type { BulkAction, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, folders, lineage, stateOf } from "../data/feeds.js";
import { changeFeeds, confirmRemoval, editFeeds } from "../shell/feed-actions.js";
import { go, parameter, withParameter } from "../shell/router.js";
import { Button, Empty, RemoveButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { FeedIcon } from "../ui/feed-icon.js";
import { Choice, Field } from "../ui/form.js";
import { number, plural } from "../ui/format.js";
import { capitalised, FolderField, List, Page, Status } from "./page.js";

/** More rows than this wait for a press, so that typing in the filter stays quick. */
const AT_FIRST = 300;

const asOptions = (names: string[]) => names.map((name): [string, string] => [name, name]);
const showFolder = (folder: string | null) => go(withParameter("folder", folder || null), { replace: true });

function RenameFields({ first }: { first: string }) {
  const [folder, setFolder] = useState(first);
  return (
    <>
      <Choice label="Folder" name="folder" value={first} options={asOptions(folders.value)} onChange={setFolder} />
      <Field
        key={folder}
        label="Name"
        name="name"
        defaultValue={folder}
        hint="A slash puts it inside another folder. With no name, its feeds stay, in no folder."
      />
    </>
  );
}

const renameFolder = (first: string) =>
  ask("Rename folder", <RenameFields first={first} />, "Rename", (values) =>
    editFeeds(async () => {
      const [folder, name] = [values("folder"), cleanFolder(values("name"))];
      await api("POST /folders/rename", { body: { folder, name } });
      if (lineage(parameter("folder")).includes(folder)) showFolder(name);
      return name ? `${folder} is now ${name}` : `The folder ${folder} is gone, and its feeds stay`;
    }),
  );

function Actions({ ids, onDone }: { ids: number[]; onDone: () => void }) {
  const run = (action: BulkAction["action"], changes?: BulkAction["changes"]) =>
    changeFeeds({ ids, action, changes }).then(onDone);
  const edit = (changes: BulkAction["changes"]) => run("edit", changes);
  const move = () =>
    ask(`Move ${plural(ids.length, "feed")}`, <FolderField />, "Move", (values) =>
      edit({ folder: values("folder").trim() || null }),
    );
  const share = () => {
    const options = { "": "Stay private", on: "May appear in feeds that I publish" };
    const choice = <Choice label="Their entries" name="shareable" options={options} />;
    ask(`Sharing of ${plural(ids.length, "feed")}`, choice, "Save", (values) =>
      edit({ shareable: Boolean(values("shareable")) }),
    );
  };
  return (
    <>
      <Button onClick={move}>Move…</Button>
      <Button onClick={() => run("pause")}>Pause</Button>
      <Button onClick={() => run("resume")}>Resume</Button>
      <Button onClick={share}>Sharing…</Button>
      <RemoveButton onClick={() => confirmRemoval(ids, onDone)} />
    </>
  );
}

function Table({ shown }: { shown: Subscription[] }) {
  const [ticked, setTicked] = useState(new Set<number>());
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
        {ids.length > 0 && <Actions ids={ids} onDone={() => setTicked(new Set())} />}
      </div>
      <List rows={shown} first={AT_FIRST}>
        {(feed) => (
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
              {feed.movedFrom && <p class="cut soft small">Moved from {feed.movedFrom}</p>}
            </div>
            {feed.shareable && <span class="badge soft">Shareable</span>}
            {stateOf(feed) !== "healthy" && <Status is={stateOf(feed)} />}
          </li>
        )}
      </List>
    </>
  );
}

const statesOf = (feed: Subscription): string[] => [capitalised(stateOf(feed)), ...(feed.movedFrom ? ["Moved"] : [])];

export default function Subscriptions() {
  const [text, setText] = useState("");
  const [health, setHealth] = useState("");
  const folder = parameter("folder");
  const healths = [...new Set([...feeds.value.flatMap(statesOf), health])].filter(Boolean).sort();
  const named = [...new Set([...folders.value, folder ?? ""])].filter(Boolean);
  const firstFolder = folders.value.find((one) => one === folder) ?? folders.value[0];
  const shown = feeds.value.filter(
    (feed) =>
      (!folder || lineage(feed.folder).includes(folder)) &&
      (!health || statesOf(feed).includes(health)) &&
      `${feed.title} ${feed.folder ?? ""} ${feed.url}`.toLowerCase().includes(text.trim().toLowerCase()),
  );
  return (
    <Page title="Subscriptions" group="Feeds">
      <div class="stack">
        <div class="filters row">
          <Field
            label="Filter"
            type="search"
            placeholder="Name, folder or address"
            onInput={(event) => setText(event.currentTarget.value)}
          />
          {named.length > 0 && (
            <Choice
              key={folder}
              label="In folder"
              value={folder ?? ""}
              options={[["", "Any"], ...asOptions(named)]}
              onChange={showFolder}
            />
          )}
          <Choice label="Health" options={[["", "Any"], ...asOptions(healths)]} onChange={setHealth} />
        </div>
        <div class="row">
          <a class="button primary" href="/add">
            Add feeds
          </a>
          {firstFolder && <Button onClick={() => renameFolder(firstFolder)}>Rename folder…</Button>}
        </div>
        <Table shown={shown} />
      </div>
    </Page>
  );
}
