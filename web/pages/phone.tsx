import { useEffect, useState } from "preact/hooks";
import type { Token } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Field, Form, type Values } from "../ui/form.js";
import { fromNow } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Copyable, Facts, Item, Page, Section, ShownList, session } from "./page.js";

export default function Phone() {
  const apps = useLoad(() => api("GET /app-passwords"));
  const [made, setMade] = useState<Token & { password: string }>();
  const origin = session()?.origin ?? location.origin;
  // The user watches for the first sync while they set the phone up.
  useEffect(() => {
    const timer = made && setInterval(apps.reload, 3000);
    return () => clearInterval(timer);
  }, [made]);
  const make = async (values: Values, form: HTMLFormElement) => {
    setMade(await api("POST /app-passwords", { body: { name: values("name").trim() } }));
    form.reset();
    apps.reload();
  };
  const revoke = ({ id, name }: Token) =>
    ask(`Revoke ${name}?`, "It stops syncing until you give it a new password.", "Revoke", async () => {
      await api("DELETE /app-passwords/{id}", { path: [id] });
      if (made?.id === id) setMade(undefined);
      apps.reload();
    });
  return (
    <Page title="Phone apps" group="Settings">
      <Section
        title="Set up an app"
        about="In NetNewsWire, Reeder, Capy Reader, Read You, Readrops or Fluent Reader, add an account of the kind FreshRSS or Google Reader, and give it these."
      >
        <Facts
          kind="facts centred"
          facts={{
            Address: <Copyable text={origin} label="the address" />,
            "For Fever": <Copyable text={`${origin}/fever/`} label="the Fever address" />,
            "User name": <Copyable text={session()?.user.name ?? ""} label="the user name" />,
            Password: made ? (
              <Copyable text={made.password} label="the password" />
            ) : (
              <span class="soft">Each app gets its own. Make one below.</span>
            ),
            "For Readrops": <Copyable text={`${origin}/readrops/`} label="the Readrops address" />,
          }}
        />
        {made && (
          <p class="good small" role="status">
            This is the password for {made.name}. It is shown only this once.
          </p>
        )}
        {/^(localhost|127\.|\[::1)/.test(new URL(origin).hostname) && (
          <p class="warn small">
            A phone can’t reach this address, which means “this computer”. Serve Godwit under a name that the phone can
            reach, and open this page there.
          </p>
        )}
        <Form submit="Make an app password" onSubmit={make}>
          <Field label="App’s name" name="name" placeholder="NetNewsWire on my phone" required autocomplete="off" />
        </Form>
      </Section>
      <Section title="Your apps" about="An app password also lets a program use the REST API.">
        <ShownList loaded={apps}>
          {(app) => (
            <Item
              key={app.id}
              name={app.name}
              detail={app.usedAt ? `Last synced ${fromNow(app.usedAt)}` : "Has not synced yet"}
            >
              <Button onClick={() => revoke(app)}>Revoke…</Button>
            </Item>
          )}
        </ShownList>
        {apps.value?.length === 0 && <p class="soft small">None yet.</p>}
      </Section>
    </Page>
  );
}
