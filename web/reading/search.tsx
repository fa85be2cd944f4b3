import { useLayoutEffect, useRef } from "preact/hooks";
import { isRule } from "../../src/model/rule.js";
import { MAX_QUERY_LENGTH } from "../../src/query/parse.js";
import { warningsFor } from "../../src/query/warnings.js";
import { api } from "../data/api.js";
import { folders, loadQueries, queries } from "../data/feeds.js";
import { go } from "../shell/router.js";
import { Tool } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Field, verbatim } from "../ui/form.js";
import { countEntries } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { useLoad } from "../ui/load.js";
import { list } from "./list.js";
import { hintsFor } from "./search-hints.js";
import { searchPath } from "./view.js";

export function SearchBox({ query }: { query: string }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = query;
    if (!query) input.current?.focus();
  }, [query]);
  return (
    <search class="search grow">
      <h1 class="unseen">Search</h1>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          go(searchPath(input.current?.value.trim() ?? ""), { replace: true });
          // Hands the keys back to the list, and puts a phone's keyboard away.
          input.current?.blur();
        }}
      >
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search"
          dir="auto"
          maxLength={MAX_QUERY_LENGTH}
          {...verbatim}
        />
      </form>
    </search>
  );
}

export function SaveSearch({ query }: { query: string }) {
  const saved = queries.value.find((one) => one.query === query && !isRule(one));
  const save = () =>
    ask("Save this search", <Field label="Name" name="name" defaultValue={query} required />, "Save", (values) =>
      api("POST /queries", { body: { query, name: values("name") } }).then(loadQueries),
    );
  if (!saved) return <Tool icon="saved" label="Save this search" onClick={save} />;
  const remove = () =>
    ask(`Remove the saved search “${saved.name}”?`, "Its entries stay.", "Remove", () =>
      api("DELETE /queries/{id}", { path: [saved.id] }).then(loadQueries),
    );
  return <Tool icon="saved" label="Remove this saved search" class="saved" onClick={remove} />;
}

/** How many entries were found, and what the user may have meant. */
export function SearchStatus({ query }: { query: string }) {
  const { filter, items, source, cursor, upToId } = list.value;
  // The count comes after the first page, which must not wait for it.
  const counted = useLoad(
    async () => cursor && { filter, ...(await api("GET /entries/count", { query: { ...filter, upToId } })) },
    [filter],
  ).value;
  const count = !cursor ? items.length : counted && counted.filter === filter ? counted.count : undefined;
  const hints = hintsFor(query, folders.value);
  const warnings = useLoad(() => warningsFor(query), [query]).value ?? [];
  // A hint that offers the search that was meant says it better.
  if (!hints.some(({ meant }) => meant)) hints.push(...warnings.map((reason) => ({ reason })));
  return (
    <div role="status">
      {items.length > 0 && (
        <p class="strip">
          {count === undefined ? `More than ${countEntries(items.length)}` : countEntries(count)} found
          {source === "device" && " on this device"}
        </p>
      )}
      {hints.map(({ reason, meant }) => (
        <p key={reason} class="strip hint">
          {reason}
          {meant && (
            <a href={searchPath(meant)} data-replace="">
              Search for <bdi>{meant}</bdi>
            </a>
          )}
        </p>
      ))}
    </div>
  );
}

const examples = [
  ['"tidal flat"', "A phrase"],
  ["tern OR gull", "Either word"],
  ["-sponsored", "Without a word"],
  ["migrat*", "A word’s start"],
  ["title:tide", "In the title"],
  ["author:ana", "By an author"],
  ["feed:notes", "In a feed"],
  ["folder:nature", "In a folder"],
  ["url:youtube.com", "In the link"],
  ["category:science", "As the site files it"],
  ["tag:recipes", "With your tag"],
  ["has:audio", "Also video, image"],
  ["title:/^ask hn/", "A pattern"],
  ["is:starred", "Also unread, read, duplicate"],
  ["after:2025-03", "Also before"],
];

export const SearchHelp = () => (
  <div class="empty">
    <Icon name="search" />
    <h2>Search every entry</h2>
    <dl class="keys examples">
      {examples.flatMap(([example, meaning]) => [
        <dt key={example}>
          <code>{example}</code>
        </dt>,
        <dd key={meaning}>{meaning}</dd>,
      ])}
    </dl>
  </div>
);
