import { useEffect, useRef, useState } from "preact/hooks";
import type { FoundFeed, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, feedsById, loadFeeds, reloadFeeds } from "../data/feeds.js";
import { go, parameter } from "../shell/router.js";
import { Field, Form, type Values, verbatim } from "../ui/form.js";
import { listed } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { AccessFields, accessIn, wasRefused } from "./access.js";
import { ImportReport, ImportSources, importing } from "./import.js";
import { FolderField, Page, Section } from "./page.js";

/** Subscribing to a feed that the user has resumes it, and files it as asked. */
function alreadyHad(before: Subscription, after: Subscription, newAccess: boolean) {
  const changes = [
    before.status !== "active" && after.status === "active" && "was resumed",
    before.folder !== after.folder && `was moved ${before.folder ? `from ${before.folder} ` : ""}to ${after.folder}`,
    newAccess && "has the login or headers that you gave",
  ].filter((change) => change !== false);
  return `You already follow ${after.title}.${changes.length ? ` It ${listed(changes)}.` : ""}`;
}

function ByAddress() {
  const [choices, setChoices] = useState<FoundFeed[]>([]);
  const access = useRef<HTMLDetailsElement>(null);
  useEffect(() => document.querySelector<HTMLElement>("[name=url]")?.focus(), []);
  const subscribe = async (values: Values, form: HTMLFormElement) => {
    const [typed, choice, secrets] = [values("url").trim(), values("choice"), accessIn(values)];
    const found = choice ? [] : await api("POST /feeds/discover", { body: { url: typed, ...secrets } });
    if (found.length > 1) {
      if (!form.isConnected) toast("That page names several feeds, so none was added. Add it again to choose one.");
      return setChoices(found);
    }
    await loadFeeds();
    const known = feedsById.value;
    // The page is the one that the secrets were given for, and its address as typed may hold a password.
    const address = choice ? { url: choice, page: typed } : { url: typed };
    const feed = await api("POST /feeds", {
      body: { ...address, ...secrets, folder: values("folder").trim() || undefined },
    });
    await reloadFeeds();
    const before = known.get(feed.id);
    if (before) toast(alreadyHad(before, feed, Object.keys(secrets).length > 0));
    else if (!form.isConnected) toast(`Subscribed to ${feed.title}`);
    if (form.isConnected) go(`/feed/${feed.id}`, { replace: true });
  };
  const offerAccess = (error: unknown) => {
    if (access.current && wasRefused(error)) access.current.open = true;
    throw error;
  };
  // A phone's share sheet puts the address in either parameter.
  const shared = parameter("url") ?? /https?:\/\/\S+/.exec(parameter("text") ?? "")?.[0];
  return (
    <Form submit="Subscribe" onSubmit={(values, form) => subscribe(values, form).catch(offerAccess)}>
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
      <details ref={access}>
        <summary>Login and headers</summary>
        <div class="stack">
          <AccessFields />
        </div>
      </details>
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
