import type { ComponentChildren } from "preact";
import { api, diverted } from "../data/api.js";
import { forgetEntries } from "../data/device.js";
import { countUnsent } from "../data/outbox.js";
import { type Access, signIn, signOnStatus, startAfresh } from "../data/session.js";
import { Button, Problem } from "../ui/controls.js";
import { Field, Form, newPassword, type Values, verbatim } from "../ui/form.js";
import { plural } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { address } from "./router.js";

const Card = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <main class="stack gate">
    <img src="/icon.svg" alt="" width="48" height="48" />
    <h1>{title}</h1>
    {children}
  </main>
);

async function setUp(values: Values) {
  if (values("password") !== values("again")) throw new Error("The two passwords differ.");
  await api("POST /setup", { body: { token: location.hash.slice(1), password: values("password") } });
  // Whatever the device holds is of a database that is gone.
  await startAfresh();
}

function SetUp() {
  if (!location.hash) {
    return (
      <Card title="Nearly there">
        <p class="soft">
          Open the link that <code>godwit serve</code> printed when it started. It lets you set the owner’s password.
        </p>
        <SingleSignOn />
      </Card>
    );
  }
  return (
    <Card title="Welcome to Godwit">
      <p class="soft">
        Choose a password. You will sign in with it as <strong>owner</strong>.
      </p>
      <Form submit="Set password" onSubmit={setUp}>
        <input hidden readOnly autocomplete="username" value="owner" />
        <Field label="Password" name="password" autofocus {...newPassword} />
        <Field label="Password again" name="again" {...newPassword} hint="" />
      </Form>
    </Card>
  );
}

function SingleSignOn() {
  const { provider, proxyUser, problem } = useLoad(signOnStatus).value ?? {};
  const to = address.value.pathname + address.value.search;
  return (
    <>
      {proxyUser && (
        <p class="soft">
          You are signed in to this site as <bdi>{proxyUser}</bdi>, but Godwit has no user of that name. Ask its owner
          to add one.
        </p>
      )}
      {provider && (
        <a class="button" href={`/auth/oidc?${new URLSearchParams({ to })}`}>
          <span class="cut">Continue with {provider}</span>
        </a>
      )}
      <Problem text={problem} />
    </>
  );
}

const SignIn = () => (
  <Card title="Sign in to Godwit">
    {countUnsent() > 0 && (
      <p class="soft">
        This device holds {plural(countUnsent(), "unsent mark")}. Sign in again as the same user to keep{" "}
        {countUnsent() > 1 ? "them" : "it"}.
      </p>
    )}
    <Form submit="Sign in" onSubmit={(values) => signIn(values("name").trim(), values("password"))}>
      <Field label="Name" name="name" autocomplete="username" autofocus required {...verbatim} />
      <Field label="Password" name="password" type="password" autocomplete="current-password" required />
    </Form>
    <SingleSignOn />
  </Card>
);

/** What stands in place of the app until a user is signed in. */
export function Gate({ access }: { access: Access }) {
  switch (access.state) {
    case "setup-needed":
      return <SetUp />;
    case "signed-out":
      return <SignIn />;
    case "failed":
      return (
        <Card title="Godwit can’t start">
          <p class="soft">{access.message}</p>
          {diverted.value ? (
            <a class="button" href="/reconnect">
              Sign in again
            </a>
          ) : (
            <Button onClick={() => location.reload()}>Try again</Button>
          )}
        </Card>
      );
    case "other-user":
      return (
        <Card title="Some marks aren’t sent yet">
          <p class="soft">
            This device holds {plural(countUnsent(), "mark")} that {access.former} made offline. Only {access.former}{" "}
            can send that to the server.
          </p>
          <Button
            class="primary"
            onClick={() =>
              api("DELETE /session")
                .then(forgetEntries)
                .then(() => location.reload())
            }
          >
            Sign in as {access.former}
          </Button>
          <Button class="danger" onClick={startAfresh}>
            Discard and go on as {access.session.user.name}
          </Button>
        </Card>
      );
    default:
      return null;
  }
}
