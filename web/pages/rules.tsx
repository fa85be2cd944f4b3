import { useEffect, useState } from "preact/hooks";
import { MAX_QUERY_LENGTH } from "../../src/query/parse.js";
import type { SavedQuery } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, loadFeeds, loadQueries, queries } from "../data/feeds.js";
import { keepNow } from "../data/live.js";
import { nameOf, searchPath } from "../reading/view.js";
import { Button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Choice, changesTo, Field, Form, type Values, verbatim } from "../ui/form.js";
import { countEntries, number } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Item, Page, Section, Shown } from "./page.js";

const actions = { read: "Mark it read", starred: "Star it" };

/** One without a name goes by its query. */
const ownName = ({ name, query }: SavedQuery) => (name === query ? "" : name);

function Preview({ query }: { query: string }) {
  const preview = useLoad(() => api("GET /queries/preview", { query: { query, limit: 4 } }), [query]);
  return (
    <Shown loaded={preview}>
      {({ count, unread, items }) => (
        <div class="stack preview">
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
        hint="Words, “phrases”, OR, -not, feed:, folder:, author:, title:, is:, before: and after:"
        autocomplete="off"
        onInput={(event) => setTyped(event.currentTarget.value)}
        {...verbatim}
      />
      <div class="columns">
        <Choice
          label="When a match arrives"
          name="action"
          value={saved ? (saved.action ?? "") : "read"}
          options={[...Object.entries(actions), ["", "Nothing: only save the search"]]}
        />
        <Field
          label="Name"
          name="name"
          defaultValue={saved && ownName(saved)}
          placeholder="Optional"
          autocomplete="off"
        />
      </div>
      {query && <Preview query={query} />}
    </>
  );
}

const read = (values: Values) => ({
  query: values("query"),
  name: values("name").trim(),
  action: (values("action") || null) as SavedQuery["action"],
});

async function apply({ id, action }: SavedQuery) {
  const { count, undo } = await api("POST /queries/{id}/apply", { path: [id] });
  const catchUp = () => loadFeeds().then(keepNow);
  const takeBack =
    undo && count ? () => api("POST /entries/undo-mark-all-read", { body: { undo } }).then(catchUp) : undefined;
  toast(`${countEntries(count)} ${action === "read" ? "marked read" : "starred"}`, takeBack);
  void catchUp().catch(() => {});
}

function Saved({ saved }: { saved: SavedQuery }) {
  const path = [saved.id];
  const edit = () =>
    ask(`Edit ${saved.name}`, <Fields saved={saved} />, "Save", (values) => {
      const body = changesTo({ ...saved, name: ownName(saved) }, read(values));
      return api("PATCH /queries/{id}", { path, body }).then(loadQueries);
    });
  const remove = () =>
    ask(`Delete ${saved.name}?`, "Entries and their marks stay as they are.", "Delete", () =>
      api("DELETE /queries/{id}", { path }).then(loadQueries),
    );
  const run = () =>
    ask(
      `Run ${saved.name} on your entries?`,
      <Preview query={saved.query} />,
      saved.action === "read" ? "Mark them read" : "Star them",
      () => apply(saved),
    );
  return (
    <Item
      name={
        <a class="name" href={searchPath(saved.query)}>
          {saved.name}
        </a>
      }
      detail={
        <>
          <code>{saved.query}</code> · {saved.action ? actions[saved.action] : "Saved search"}
        </>
      }
    >
      <div class="row">
        {saved.action && <Button onClick={run}>Run now…</Button>}
        <Button onClick={edit}>Edit…</Button>
        <Button class="danger" onClick={remove}>
          Delete…
        </Button>
      </div>
    </Item>
  );
}

export default function Rules() {
  const [round, setRound] = useState(0);
  // The server rewrites them when a folder or a feed is renamed, on any device.
  useLoad(loadQueries, [feeds.value]);
  const add = async (values: Values) => {
    await api("POST /queries", { body: read(values) });
    setRound(round + 1);
    await loadQueries();
  };
  return (
    <Page title="Rules" group="Feeds">
      <Section
        title="Rules and saved searches"
        about="A rule marks entries read, or stars them, as they arrive. It never deletes one. Saved searches stand in the sidebar."
      >
        <ul class="items">
          {queries.value.map((saved) => (
            <Saved key={saved.id} saved={saved} />
          ))}
        </ul>
      </Section>
      <Section title="Add one">
        <Form key={round} submit="Add" onSubmit={add}>
          <Fields />
        </Form>
      </Section>
    </Page>
  );
}
