// The page of rules and saved searches.

import { useEffect, useState } from "preact/hooks";
import { isRule, READY_MADE_RULES } from "../../src/model/rule.js";
import { MAX_QUERY_LENGTH } from "../../src/query/parse.js";
import { MAX_TAG_LENGTH } from "../../src/query/tags.js";
import type { SavedQuery } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, loadFeeds, loadQueries, queries } from "../data/feeds.js";
import { keepNow } from "../data/live.js";
import { loadDestinations } from "../reading/send.js";
import { nameOf, searchPath } from "../reading/view.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Choice, changesTo, Field, Form, typedOnce, type Values } from "../ui/form.js";
import { countEntries, dotted, number } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Item, List, Page, Section, Shown } from "./page.js";

const actions = { read: "Mark it read", starred: "Star it" };
const optional = { placeholder: "Optional", autocomplete: "off" } as const;

function describe(saved: SavedQuery) {
  const { action, tag, send } = saved;
  if (!isRule(saved)) return "Saved search";
  return dotted(action && actions[action], tag && `Tag it “${tag}”`, send && `Send it to ${send}`);
}

/** One without a name goes by its query. */
const ownName = ({ name, query }: SavedQuery) => (name === query ? "" : name);

function Preview({ query }: { query: string }) {
  const preview = useLoad(() => api("GET /queries/preview", { query: { query, limit: 4 } }), [query]);
  return (
    <Shown loaded={preview}>
      {({ count, unread, items, warnings }) => (
        <div class="stack preview">
          {warnings.map((warning) => (
            <p key={warning} class="problem" role="status">
              {warning}
            </p>
          ))}
          <p role="status">
            Matches {count ? `${countEntries(count)} today, ${number(unread)} of them unread` : "nothing today"}.
          </p>
          <ul>
            {items.map((entry) => (
              <li key={entry.id} class="cut">
                <bdi>{nameOf(entry)}</bdi>{" "}
                <span class="soft">
                  · <bdi>{entry.feedTitle}</bdi>
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
    </Shown>
  );
}

function Fields({ saved }: { saved?: SavedQuery }) {
  const [typed, setTyped] = useState(saved?.query ?? "");
  const [query, setQuery] = useState(typed);
  const known = useLoad(loadDestinations, []).value?.map(({ name }) => name) ?? [];
  const destinations = [...new Set([...known, ...(saved?.send ? [saved.send] : [])])];
  const [action, setAction] = useState(saved ? (saved.action ?? "") : undefined);
  const [hasOther, setHasOther] = useState(false);
  // Marking read is the usual rule, but who only asks for a tag or a destination does not mean to hide the entries.
  const chosen = action ?? (hasOther ? "" : "read");
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), 300);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <>
      <Field
        label="Query"
        name="query"
        required
        maxLength={MAX_QUERY_LENGTH}
        defaultValue={saved?.query}
        placeholder="title:sponsored OR author:promotions"
        hint="Words, word*, “phrases”, OR, -not, title:, title:/pattern/, author:, url:, category:, tag:, feed:, folder:, has:, is:, before: and after:"
        onInput={(event) => setTyped(event.currentTarget.value)}
        {...typedOnce}
      />
      <div class="columns">
        <Choice
          label="When a match arrives"
          key={hasOther}
          name="action"
          value={chosen}
          onChange={setAction}
          options={{ ...actions, "": "Don’t mark it" }}
        />
        <Field label="Name" name="name" defaultValue={saved && ownName(saved)} {...optional} />
      </div>
      <div class="columns">
        <Field
          label="Tag it"
          name="tag"
          defaultValue={saved?.tag ?? ""}
          maxLength={MAX_TAG_LENGTH}
          {...optional}
          onInput={() => setHasOther(true)}
        />
        {destinations.length > 0 && (
          <Choice
            label="Send it to"
            name="send"
            value={saved?.send ?? ""}
            options={[["", "Nowhere"], ...destinations.map((name): [string, string] => [name, name])]}
            onChange={() => setHasOther(true)}
          />
        )}
      </div>
      {query && <Preview query={query} />}
    </>
  );
}

const read = (values: Values) => ({
  query: values("query"),
  name: values("name").trim(),
  action: (values("action") || null) as SavedQuery["action"],
  tag: values("tag").trim() || null,
  send: values("send") || null,
});

async function apply({ id, action }: SavedQuery) {
  const { count, undo } = await api("POST /queries/{id}/apply", { path: [id] });
  const catchUp = () => loadFeeds().then(keepNow);
  const takeBack =
    undo && count ? () => api("POST /entries/undo-mark-all-read", { body: { undo } }).then(catchUp) : undefined;
  toast(`${countEntries(count)} ${action === "read" ? "marked read" : action ? "starred" : "tagged"}`, takeBack);
  void catchUp().catch(() => {});
}

/** Enter may have been pressed before the preview could warn. */
function afterSaving({ warnings }: { warnings: string[] }) {
  if (warnings[0]) toast(`Saved. ${warnings[0]}`);
  return loadQueries();
}

function ReadyMade() {
  const missing = Object.values(READY_MADE_RULES).filter(
    (rule) => !queries.value.some(({ query, action }) => query === rule.query && action === rule.action),
  );
  if (missing.length === 0) return null;
  return (
    <Section title="Ready-made rules" about="One press adds one.">
      <div class="row">
        {missing.map((rule) => (
          <Button key={rule.name} onClick={() => api("POST /queries", { body: rule }).then(loadQueries)}>
            {rule.name}
          </Button>
        ))}
      </div>
    </Section>
  );
}

function Saved({ saved }: { saved: SavedQuery }) {
  const path = [saved.id];
  const edit = () =>
    ask(`Edit ${saved.name}`, <Fields saved={saved} />, "Save", (values) => {
      const body = changesTo({ ...saved, name: ownName(saved) }, read(values));
      return api("PATCH /queries/{id}", { path, body }).then(afterSaving);
    });
  const remove = () =>
    ask(`Delete ${saved.name}?`, "Entries and their marks stay as they are.", "Delete", () =>
      api("DELETE /queries/{id}", { path }).then(loadQueries),
    );
  const run = () =>
    ask(
      `Run ${saved.name} on your entries?`,
      <Preview query={saved.query} />,
      saved.action === "read" ? "Mark them read" : saved.action ? "Star them" : "Tag them",
      () => apply(saved),
    );
  return (
    <Item
      name={saved.name}
      href={searchPath(saved.query)}
      detail={
        <>
          <code>{saved.query}</code> · {describe(saved)}
        </>
      }
    >
      <div class="row">
        {(saved.action || saved.tag) && <Button onClick={run}>Run now…</Button>}
        <Button onClick={edit}>Edit…</Button>
        <RemoveButton verb="Delete" onClick={remove} />
      </div>
    </Item>
  );
}

export default function Rules() {
  const [round, setRound] = useState(0);
  // The server rewrites them when a folder or a feed is renamed, on any device.
  useLoad(loadQueries, [feeds.value]);
  const add = async (values: Values) => {
    const added = await api("POST /queries", { body: read(values) });
    setRound(round + 1);
    await afterSaving(added);
  };
  return (
    <Page title="Rules" group="Feeds">
      <Section
        title="Rules and saved searches"
        about="A rule marks, tags or sends entries as they arrive. It never deletes one. A query that does nothing is a saved search, and stands in the sidebar."
      >
        <List rows={queries.value}>{(saved) => <Saved key={saved.id} saved={saved} />}</List>
      </Section>
      <ReadyMade />
      <Section title="Add one">
        <Form key={round} submit="Add" onSubmit={add}>
          <Fields />
        </Form>
      </Section>
    </Page>
  );
}
