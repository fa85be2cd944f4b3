// The page of destinations: each with its test button, the recent deliveries, and the form that adds one.
import { useEffect, useState } from "preact/hooks";
import { KINDS } from "../../src/model/destination-kinds.js";
import type { Routes } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { loadQueries, reloadFeeds } from "../data/feeds.js";
import { type Destination, loadDestinations } from "../reading/send.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { ask, showDialog } from "../ui/dialog.js";
import { Check, Choice, Field, Form, typedOnce, type Values } from "../ui/form.js";
import { countEntries, dotted, fromNow, number, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Copyable, Item, List, Page, Section, Shown, Status } from "./page.js";

type Kind = Destination["kind"];
type Delivery = Routes["GET /deliveries"]["answer"][number];

const RELOAD_EVERY = 4000;
const CAUSES = { rule: "by a rule", star: "on starring", user: "by you", test: "as a test" };
const secret = { type: "password", autocomplete: "new-password" } as const;

/** With `saved`, an empty field keeps what is stored, as the server never gives a secret back. */
function Fields({ kind, saved }: { kind: Kind; saved?: Destination }) {
  const { address, takes, needsSignIn } = KINDS[kind];
  const required = needsSignIn && !saved;
  const placeholder = saved ? "Unchanged" : required ? undefined : "Optional";
  const given = { required, placeholder };
  return (
    <>
      <Field
        label="Address"
        name="url"
        inputMode="url"
        required={!saved}
        placeholder={saved && `Unchanged, at ${saved.host}`}
        hint={`${address}. ${saved ? "On another host, give the sign-in and headers again." : "It is kept like a password, and not shown again."}`}
        {...typedOnce}
      />
      {takes.includes("token") && <Field label="Token" name="token" {...secret} {...given} />}
      {takes.includes("login") && (
        <div class="columns">
          <Field label="User name" name="user" {...typedOnce} {...given} />
          <Field label="Password" name="password" {...secret} {...given} />
        </div>
      )}
      {takes.includes("client") && (
        <div class="columns">
          <Field label="Client ID" name="clientId" {...typedOnce} {...given} />
          <Field label="Client secret" name="clientSecret" {...secret} {...given} />
        </div>
      )}
      <Field
        label="Request headers"
        name="headers"
        rows={2}
        placeholder="Optional"
        hint={`One on each line, as “Name: value”.${saved?.headers.length ? ` It has ${saved.headers.join(", ")}; “Name:” removes one.` : ""}`}
        {...typedOnce}
      />
      <Check label="Send every entry that gets a star" name="onStar" on={saved?.onStar} />
    </>
  );
}

function read(values: Values) {
  const lines = values("headers")
    .split("\n")
    .filter((line) => line.trim());
  if (lines.some((line) => !line.includes(":"))) throw new Error("Write each header as “Name: value”.");
  const headers = lines.map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1)]);
  const pair = (a: string, b: string) => {
    if (!values(a) !== !values(b)) throw new Error("Give a name with its password, and an ID with its secret.");
    return Boolean(values(a));
  };
  return {
    url: values("url") || undefined,
    token: values("token") || undefined,
    login: pair("user", "password") ? { name: values("user"), password: values("password") } : undefined,
    client: pair("clientId", "clientSecret") ? { id: values("clientId"), secret: values("clientSecret") } : undefined,
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    onStar: values("onStar") === "on",
  };
}

function showSecret(text: string) {
  showDialog("The signing secret", (close) => (
    <>
      <p>With it, the receiver can check that a request comes from Godwit. Copy it now: it is not shown again.</p>
      <Copyable text={text} label="the secret" />
      <div class="row">
        <Button onClick={close}>Done</Button>
      </div>
    </>
  ));
}

function Add({ onAdded }: { onAdded: () => void }) {
  const [kind, setKind] = useState<Kind>("webhook");
  const add = async (values: Values) => {
    const body = { ...read(values), kind, name: values("name"), url: values("url") };
    const added = await api("POST /destinations", { body });
    if (added.secret) showSecret(added.secret);
    else toast(`Added ${added.name}`);
    onAdded();
  };
  return (
    <Form submit="Add" onSubmit={add}>
      <div class="columns">
        <Choice
          label="Kind"
          options={Object.entries(KINDS).map(([value, { label }]) => [value, label])}
          onChange={(value) => setKind(value as Kind)}
        />
        <Field label="Name" name="name" required maxLength={100} autocomplete="off" />
      </div>
      <Fields kind={kind} />
    </Form>
  );
}

function Saved({ saved, reload }: { saved: Destination; reload: () => void }) {
  const { id, name, kind, host, onStar, pending, failed } = saved;
  const path = [id];
  const test = async () => {
    const { status, error } = await api("POST /destinations/{id}/test", { path }).finally(reload);
    toast(status === "delivered" ? `The test has reached ${name}` : `The test failed. ${error}`);
  };
  const retry = async () => {
    const { count } = await api("POST /destinations/{id}/retry", { path }).finally(reload);
    toast(`Sending ${countEntries(count)} again`);
  };
  const edit = () =>
    ask(`Edit ${name}`, <Fields kind={kind} saved={saved} />, "Save", (values) =>
      api("PATCH /destinations/{id}", { path, body: read(values) }).then(reload),
    );
  const unsent = pending + failed ? ` The ${countEntries(pending + failed)} that it lacks will not be sent.` : "";
  const remove = () =>
    ask(`Remove ${name}?`, `Rules stop sending there.${unsent}`, "Remove", async () => {
      await api("DELETE /destinations/{id}", { path }).then(reload);
      await Promise.all([loadQueries(), reloadFeeds()]);
    });
  const facts = dotted(
    `${KINDS[kind].label} at ${host}`,
    onStar && "gets starred entries",
    pending && `${number(pending)} pending`,
    failed && `${number(failed)} failed`,
  );
  return (
    <Item name={name} detail={facts}>
      <div class="row">
        <Button onClick={test}>Test</Button>
        {pending + failed > 0 && <Button onClick={retry}>Retry now</Button>}
        <Button onClick={edit}>Edit…</Button>
        <RemoveButton onClick={remove} />
      </div>
    </Item>
  );
}

function Sent({ delivery }: { delivery: Delivery }) {
  const { title, destination, cause, status, attempts, error, createdAt, nextTryAt } = delivery;
  const next = nextTryAt && (Date.parse(nextTryAt) > Date.now() + 60_000 ? fromNow(nextTryAt) : "soon");
  const detail = (
    <>
      To <bdi>{destination}</bdi> {CAUSES[cause]}, {fromNow(createdAt)}
      {attempts > 1 && ` · ${plural(attempts, "attempt")}`}
      {error && <br />}
      {error && `${error}${next ? ` Next attempt ${next}.` : ""}`}
    </>
  );
  return (
    <Item name={title || "Untitled"} detail={detail}>
      <Status is={status} />
    </Item>
  );
}

export default function Destinations() {
  const [added, setAdded] = useState(0);
  const loaded = useLoad(() => Promise.all([loadDestinations(), api("GET /deliveries", { query: { limit: 100 } })]));
  // Deliveries are made in the background, perhaps by another process.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || loaded.reload(), RELOAD_EVERY);
    return () => clearInterval(timer);
  }, []);
  const onAdded = () => {
    setAdded(added + 1);
    loaded.reload();
  };
  return (
    <Page title="Destinations" group="Feeds">
      <Shown loaded={loaded}>
        {([destinations, deliveries]) => (
          <>
            <Section
              title="Destinations"
              about="Send entries to a chat, your phone, a read-later service or a program of your own: by a rule, on starring, or with an entry’s Send button."
            >
              <List rows={destinations}>
                {(saved) => <Saved key={saved.id} saved={saved} reload={loaded.reload} />}
              </List>
            </Section>
            {deliveries.length > 0 && (
              <Section title="Recent deliveries" about="One that fails is tried again for three days.">
                <List rows={deliveries} first={8}>
                  {(delivery) => <Sent key={delivery.id} delivery={delivery} />}
                </List>
              </Section>
            )}
          </>
        )}
      </Shown>
      <Section title="Add one">
        <Add key={added} onAdded={onAdded} />
      </Section>
    </Page>
  );
}
