import { useEffect, useState } from "preact/hooks";
import type { FoundFeed } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, reloadFeeds } from "../data/feeds.js";
import { go, parameter } from "../shell/router.js";
import { Field, Form, type Values, verbatim } from "../ui/form.js";
import { ImportReport, ImportSources, importing } from "./import.js";
import { FolderField, Page, Section } from "./page.js";

function ByAddress() {
  const [choices, setChoices] = useState<FoundFeed[]>([]);
  useEffect(() => document.querySelector<HTMLElement>("[name=url]")?.focus(), []);
  const subscribe = async (values: Values) => {
    const address = values("url").trim();
    const found = choices.length ? [] : await api("POST /feeds/discover", { body: { url: address } });
    if (found.length > 1) return setChoices(found);
    // The address as typed may hold a password, which the found one lacks.
    const feed = await api("POST /feeds", {
      body: { url: values("choice") || address, folder: values("folder").trim() || undefined },
    });
    await reloadFeeds();
    go(`/feed/${feed.id}`, { replace: true });
  };
  // A phone's share sheet puts the address in either parameter.
  const shared = parameter("url") ?? /https?:\/\/\S+/.exec(parameter("text") ?? "")?.[0];
  return (
    <Form submit="Subscribe" onSubmit={subscribe}>
      <div class="filters">
        <Field
          label="Address"
          name="url"
          placeholder="example.org"
          defaultValue={shared}
          required
          inputMode="url"
          autocomplete="off"
          onInput={() => setChoices([])}
          {...verbatim}
        />
        <FolderField />
      </div>
      {choices.length > 0 && (
        <fieldset class="stack">
          <legend>This page names {choices.length} feeds. Which would you like?</legend>
          {choices.map(({ url, title }, index) => (
            <label key={url} class="check">
              <input type="radio" name="choice" value={url} defaultChecked={index === 0} />
              <span>
                <bdi>{title ?? "Untitled feed"}</bdi>
                <small>{url}</small>
              </span>
            </label>
          ))}
        </fieldset>
      )}
    </Form>
  );
}

export default function Add() {
  return (
    <Page title="Add feeds">
      {importing.value ? (
        <ImportReport run={importing.value} />
      ) : (
        <>
          {!feeds.value.length && (
            <div class="welcome">
              <h2>What would you like to read?</h2>
              <p class="soft">Godwit follows your feeds when they move, and tells you when they end.</p>
            </div>
          )}
          <Section
            title="Follow a site"
            about="Any address will do: a site, a page on it, a podcast, or the feed itself."
          >
            <ByAddress />
          </Section>
          <Section title="Bring your feeds from another reader">
            <ImportSources />
          </Section>
        </>
      )}
    </Page>
  );
}
