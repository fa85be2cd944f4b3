import type { Routes, User } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Check, Field, Form, NewPassword, typedOnce, type Values } from "../ui/form.js";
import { dotted } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { toast } from "../ui/toast.js";
import { Item, Page, Section, ShownList } from "./page.js";

const AllowPrivate = ({ on }: { on?: boolean }) => (
  <Check
    name="allowPrivate"
    on={on}
    label="May subscribe to private addresses"
    hint="This lets them reach machines on the server’s own network."
  />
);

function roleOf(user: User) {
  if (user.owner) return "Owner";
  const reach = user.allowPrivate ? "May reach private addresses" : "Public addresses only";
  return dotted(!user.hasPassword && "No password yet", reach);
}

export default function Users() {
  const users = useLoad(() => api("GET /users"));
  const add = async (values: Values, form: HTMLFormElement) => {
    const allowPrivate = Boolean(values("allowPrivate"));
    await api("POST /users", { body: { name: values("name").trim(), password: values("password"), allowPrivate } });
    form.reset();
    users.reload();
  };
  const change = ({ id }: User, body: Routes["PATCH /users/{id}"]["body"]) =>
    api("PATCH /users/{id}", { path: [id], body }).then(users.reload);
  const edit = (user: User) =>
    ask(`Edit ${user.name}`, <AllowPrivate on={user.allowPrivate} />, "Save", (values) =>
      change(user, { allowPrivate: Boolean(values("allowPrivate")) }),
    );
  const reset = (user: User) => {
    const fields = (
      <>
        <p>Their present password stops working, and their browsers are signed out.</p>
        <NewPassword label="New password" />
        <Check
          name="revoke"
          label="Also revoke their app passwords"
          hint="Do this if someone else may have got in. Their phone apps will have to be set up again."
        />
      </>
    );
    ask(`Reset the password of ${user.name}?`, fields, "Reset password", async (values) => {
      const revoke = Boolean(values("revoke"));
      await change(user, { password: values("password"), revokeAppPasswords: revoke });
      toast(`${user.name} has a new password. Any app passwords ${revoke ? "are revoked" : "go on working"}.`);
    });
  };
  const remove = (user: User) =>
    ask(
      `Remove ${user.name}?`,
      "All their feeds, entries and stars are deleted. So are the feeds that they publish, with their posts, and subscribers lose those. This can’t be undone.",
      "Remove",
      () => api("DELETE /users/{id}", { path: [user.id] }).then(users.reload),
    );
  return (
    <Page title="Users" group="Settings">
      <Section title="Users" about="Each has their own feeds and marks, and sees no one else’s.">
        <ShownList loaded={users}>
          {(user) => (
            <Item key={user.id} name={user.name} detail={roleOf(user)}>
              {!user.owner && (
                <div class="row">
                  <Button onClick={() => edit(user)}>Edit…</Button>
                  <Button onClick={() => reset(user)}>Reset password…</Button>
                  <RemoveButton onClick={() => remove(user)} />
                </div>
              )}
            </Item>
          )}
        </ShownList>
      </Section>
      {users.value && (
        <Section title="Add a user">
          <Form submit="Add user" onSubmit={add}>
            <div class="columns">
              <Field label="Name" name="name" required {...typedOnce} />
              <NewPassword label="Password" />
            </div>
            <AllowPrivate />
          </Form>
        </Section>
      )}
    </Page>
  );
}
