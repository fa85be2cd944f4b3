import { useEffect, useRef, useState } from "preact/hooks";
import type { FoundFeed, Subscription } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { feeds, feedsById, loadFeeds, reloadFeeds } from "../data/feeds.js";
import { Found } from "../shell/found-feed.js";
import { go } from "../shell/router.js";
import { Field, Form, type Values, verbatim, webAddress } from "../ui/form.js";
import { listed } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { AccessFields, accessIn, wasRefused } from "./access.js";
import { ImportReport, ImportSources, importing } from "./import.js";
import { FolderField, Page, Section } from "./page.js";
import { sharedAddress } from "./save.js";

/** Subscribing to a feed that the user has resumes it, and files it as asked. */
function alreadyHad(before: Subscription, after: Subscription, newAccess: boolean) {
  const changes = [
    before.status !== "active" && after.status === "active" && "was resumed",
    before.folder !== after.folder && `was moved ${before.folder ? `from ${before.folder} ` : ""}to ${after.folder}`,
    newAccess && "has the login or headers that you gave",
  ].filter((change) => change !== false);
  return `You already follow ${after.title}.${changes.length ? ` It ${listed(changes)}.` : ""}`;
}

/** The feeds at an address or, where it has none that works, the lists of posts on its page. */
function findAt(url: string, secrets: ReturnType<typeof accessIn>, selector: string) {
  const discover = (more: object) => api("POST /feeds/discover", { body: { url, ...secrets, ...more } });
  if (selector) return discover({ selector });
  return discover({}).catch((error) =>
    wasRefused(error)
      ? Promise.reject(error)
      : discover({ page: true }).catch((second) => {
          if (error.code === "no-feed") error.message += ` ${second.message.replace(/^No \w+ at \S+ /, "")}`;
          throw error;
        }),
  );
}

function ByAddress() {
  const [choices, setChoices] = useState<FoundFeed[]>([]);
  const access = useRef<HTMLDetailsElement>(null);
  useEffect(() => document.querySelector<HTMLElement>("[name=url]")?.focus(), []);
  const subscribe = async (values: Values, form: HTMLFormElement) => {
    const [typed, secrets] = [values("url").trim(), accessIn(values)];
    const choice = values("choice") ? choices[Number(values("choice"))] : undefined;
    const found = choice ? [] : await findAt(typed, secrets, values("selector").trim());
    if (found.length > 1 || found[0]?.selector) {
      if (!form.isConnected) toast("There is a choice to make at that address, so nothing was added. Add it again.");
      return setChoices(found);
    }
    await loadFeeds();
    const known = feedsById.value;
    // The page is the one that the secrets were given for, and its address as typed may hold a password.
    const address = choice ? { url: choice.url, selector: choice.selector, foundOn: typed } : { url: typed };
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
  return (
    <Form submit="Subscribe" onSubmit={(values, form) => subscribe(values, form).catch(offerAccess)}>
      <div class="filters row">
        <Field
          label="Address"
          name="url"
          placeholder="example.org"
          defaultValue={sharedAddress()}
          onInput={() => setChoices([])}
          {...webAddress}
        />
        <FolderField />
      </div>
      <details ref={access}>
        <summary>Login and headers</summary>
        <div class="stack">
          <AccessFields />
        </div>
      </details>
      <details>
        <summary>Follow a part of a page</summary>
        <Field
          label="Selector for its posts"
          name="selector"
          placeholder="article h2 a"
          hint="CSS. Only needed where Godwit finds no feed, and no list of posts or the wrong one."
          onInput={() => setChoices([])}
          {...verbatim}
        />
      </details>
      {choices.length > 0 && (
        <fieldset class="stack">
          <legend>
            {choices[0]?.selector
              ? `Godwit can follow the posts that this page lists. ${choices.length > 1 ? "Which list?" : "Are these the ones?"}`
              : `This page names ${choices.length} feeds. Which would you like?`}
          </legend>
          {choices.map((found, index) => (
            <label key={found.selector ?? found.url} class="check">
              <input type="radio" name="choice" value={index} defaultChecked={index === 0} />
              <Found found={found} />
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
            about="Any address will do: a site, a news page, a channel, a podcast, @user@host, or the feed itself."
          >
            <ByAddress />
          </Section>
          <Section title="Save one page for later" about="It is kept with your stars, to read offline and to search.">
            <div class="row">
              <a class="button" href="/save">
                Save a page…
              </a>
            </div>
          </Section>
          <Section title="Bring your feeds from another reader">
            <ImportSources />
          </Section>
        </>
      )}
    </Page>
  );
}
