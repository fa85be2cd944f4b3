import type { SignOnStatus } from "../../src/server/open-id.js";
import { api } from "../data/api.js";
import { countUnsent, flush } from "../data/outbox.js";
import { signOnStatus, signOut } from "../data/session.js";
import { Button, Problem } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Field, Form, NewPassword, type Values } from "../ui/form.js";
import { fromNow, plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Item, List, Page, Section, ShownList, session } from "./page.js";

async function leave() {
  await flush();
  if (!countUnsent()) return signOut();
  const warning = `The server hasn’t yet got ${plural(countUnsent(), "mark")} from this device. To lose nothing, sign out when you are back online.`;
  ask("Sign out and lose unsent marks?", warning, "Discard and sign out", signOut);
}

/** "Firefox on Linux", from a User-Agent. The order matters, as each browser also names older ones. */
function browserName(agent: string) {
  const first = (signs: Record<string, RegExp>) => Object.keys(signs).find((name) => signs[name]?.test(agent));
  const browser = first({ Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ });
  const system = first({
    iPhone: /iPhone/,
    iPad: /iPad/,
    Android: /Android/,
    Windows: /Windows/,
    macOS: /Mac/,
    ChromeOS: /CrOS/,
    Linux: /Linux/,
  });
  return browser && system ? `${browser} on ${system}` : agent || "Unknown browser";
}

function LinkedAccounts({ provider, problem, onUnlink }: Partial<SignOnStatus> & { onUnlink(): void }) {
  const linked = useLoad(() => api("GET /identities"));
  if (!provider && !linked.value?.length) return null;
  const link = async () => location.assign((await api("POST /identities")).url);
  const unlink = (id: number) =>
    api("DELETE /identities/{id}", { path: [id] })
      .then(linked.reload)
      .then(onUnlink);
  return (
    <Section
      title="Single sign-on"
      about="A linked account signs you in without a password. Unlinking it signs out your other browsers."
    >
      <List rows={linked.value ?? []}>
        {({ id, issuer, subject, name, createdAt }) => (
          <Item key={id} name={name ?? subject} detail={`At ${new URL(issuer).host} · linked ${fromNow(createdAt)}`}>
            <Button onClick={() => unlink(id)}>Unlink</Button>
          </Item>
        )}
      </List>
      <Problem text={problem} />
      {provider && (
        <div class="row">
          <Button onClick={link}>Link an account</Button>
        </div>
      )}
    </Section>
  );
}

export default function Account() {
  const sessions = useLoad(() => api("GET /sessions"));
  const signOn = useLoad(signOnStatus).value;
  const byProxy = signOn?.proxyUser ? " To stay signed out, sign out of this site’s own sign-in too." : "";
  const changePassword = async (values: Values, form: HTMLFormElement) => {
    await api("PUT /password", { body: { current: values("current"), password: values("password") } });
    form.reset();
    sessions.reload();
    toast("Password changed");
  };
  return (
    <Page title="Account" group="Settings">
      <Section
        title={`Signed in as ${session()?.user.name}`}
        about={`Signing out removes every entry, picture and setting from this device.${byProxy}`}
      >
        <div class="row">
          <Button onClick={leave}>Sign out</Button>
        </div>
      </Section>
      <LinkedAccounts {...signOn} onUnlink={sessions.reload} />
      {session()?.user.hasPassword && (
        <Section
          title="Password"
          about="Changing it signs out your other browsers. App passwords and linked accounts go on working."
        >
          <Form submit="Change password" onSubmit={changePassword}>
            <input hidden readOnly autocomplete="username" defaultValue={session()?.user.name} />
            <div class="columns">
              <Field label="Current password" name="current" type="password" autocomplete="current-password" required />
              <NewPassword label="New password" />
            </div>
          </Form>
        </Section>
      )}
      <Section title="Sessions" about="A revoked browser removes its entries when it next reaches the server.">
        <ShownList loaded={sessions}>
          {({ id, name, usedAt, createdAt, current }) => (
            <Item
              key={id}
              name={browserName(name)}
              detail={`Signed in ${fromNow(createdAt)} · last used ${fromNow(usedAt ?? createdAt)}`}
            >
              {current ? (
                <span class="badge good">This one</span>
              ) : (
                <Button onClick={() => api("DELETE /sessions/{id}", { path: [id] }).then(sessions.reload)}>
                  Revoke
                </Button>
              )}
            </Item>
          )}
        </ShownList>
      </Section>
      <p class="soft small">Godwit {session()?.version}</p>
    </Page>
  );
}
