// A feed's login and request headers. The server gives back their names, and never their values.
import type { Subscription, SubscriptionChanges } from "../../src/server/api/types.js";
import { ApiError, api } from "../data/api.js";
import { reloadFeeds } from "../data/feeds.js";
import { refresh } from "../shell/feed-actions.js";
import { Button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Field, Form, typedOnce, type Values } from "../ui/form.js";
import { toast } from "../ui/toast.js";
import { Item, Section } from "./page.js";

type Access = Pick<SubscriptionChanges, "login" | "headers">;

/** Whether a login or a header might let Godwit in. */
export const wasRefused = (error: unknown) =>
  error instanceof ApiError && ["http-401", "http-403"].includes(error.code);

function headersIn(values: Values): [string, string][] {
  // A browser's tools copy a header with its name.
  const own = ["User-Agent", "Cookie"].map(
    (name) => `${name}: ${values(name).replace(new RegExp(`^\\s*${name}:`, "i"), "")}`,
  );
  const lines = [...values("headers").split("\n"), ...own];
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    const colon = line.indexOf(":");
    const [name, value] = [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    if (colon < 0 || !name) throw new Error(`Write line ${index + 1} of the other headers as “Name: value”.`);
    return value ? [[name, value]] : [];
  });
}

/** What was typed into `AccessFields`. A password alone is for the login that the feed has. */
export function accessIn(values: Values, knownLogin?: string | null): Access {
  const [name, password, headers] = [values("login").trim(), values("password"), headersIn(values)];
  return {
    ...((name || password) && { login: { name: name || knownLogin || "", password } }),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
  };
}

export const AccessFields = ({ login }: { login?: string | null }) => (
  <>
    <div class="columns">
      <Field label="Login name" name="login" placeholder={login ?? ""} {...typedOnce} />
      {/* With any other `autocomplete`, a browser fills in the password for Godwit itself. */}
      <Field label="Password" name="password" type="password" autocomplete="new-password" />
    </div>
    <div class="columns">
      <Field label="User-Agent" name="User-Agent" placeholder="Godwit’s own" {...typedOnce} />
      <Field label="Cookie" name="Cookie" placeholder="name=value; other=value" {...typedOnce} />
    </div>
    <Field
      label="Other headers"
      name="headers"
      rows={2}
      placeholder="Authorization: Bearer …"
      hint="One on each line. All of these go only to this site, and no value is shown again."
      {...typedOnce}
    />
  </>
);

export function FeedAccess({ feed }: { feed: Subscription }) {
  const change = (body: Access) => api("PATCH /feeds/{id}", { path: [feed.id], body }).then(reloadFeeds);
  const save = async (values: Values, form: HTMLFormElement) => {
    const access = accessIn(values, feed.login);
    if (!access.login && !access.headers) throw new Error("Type a login or a header first.");
    const store = () => change(access).then(() => form.reset());
    // Only the site can tell whether they are right.
    if (feed.status === "active") return refresh(feed.id, store);
    await store();
    toast("Saved, for when the feed is resumed");
  };
  const saved = (name: string, detail: string, removal: Access) => {
    const remove = () =>
      ask(`Remove ${name}?`, "To send it again, you will have to type it anew.", "Remove", () => change(removal));
    return (
      <Item key={name} name={name} detail={detail}>
        <Button aria-label={`Remove ${name}`} onClick={remove}>
          Remove…
        </Button>
      </Item>
    );
  };
  return (
    <Section title="Login and headers" about="For a paid or private feed, or a site that turns feed readers away.">
      <ul class="items">
        {feed.login !== null && saved("Login", `${feed.login || "No name"}, with its password`, { login: null })}
        {feed.headers.map((name) => saved(name, "Header", { headers: { [name]: null } }))}
      </ul>
      <details open={feed.lastHttpStatus === 401 || feed.lastHttpStatus === 403}>
        <summary>Add or replace</summary>
        <Form submit="Use these" onSubmit={save}>
          <AccessFields login={feed.login} />
        </Form>
      </details>
    </Section>
  );
}
