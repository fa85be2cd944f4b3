import type { User } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Check, Field, Form, newPassword, type Values, verbatim } from "../ui/form.js";
import { useLoad } from "../ui/load.js";
import { Item, Page, Section, Shown } from "./page.js";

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
  return [
    !user.hasPassword && "No password yet",
    user.allowPrivate ? "May reach private addresses" : "Public addresses only",
  ]
    .filter(Boolean)
    .join(" · ");
}

export default function Users() {
  const users = useLoad(() => api("GET /users"));
  const add = async (values: Values, form: HTMLFormElement) => {
    await api("POST /users", {
      body: {
        name: values("name").trim(),
        password: values("password"),
        allowPrivate: Boolean(values("allowPrivate")),
      },
    });
    form.reset();
    users.reload();
  };
  const edit = (user: User) => {
    const fields = (
      <>
        <Field
          label="New password"
          name="password"
          {...newPassword}
          required={false}
          hint="Leave it empty to keep the present one."
        />
        <AllowPrivate on={user.allowPrivate} />
      </>
    );
    ask(`Edit ${user.name}`, fields, "Save", (values) =>
      api("PATCH /users/{id}", {
        path: [user.id],
        body: { password: values("password") || undefined, allowPrivate: Boolean(values("allowPrivate")) },
      }).then(users.reload),
    );
  };
  const remove = (user: User) =>
    ask(`Remove ${user.name}?`, "All their feeds, entries and stars are deleted. This can’t be undone.", "Remove", () =>
      api("DELETE /users/{id}", { path: [user.id] }).then(users.reload),
    );
  return (
    <Page title="Users" group="Settings">
      <Section title="Users" about="Each has their own feeds and marks, and sees no one else’s.">
        <Shown loaded={users}>
          {(list) => (
            <ul class="items">
              {list.map((user) => (
                <Item key={user.id} name={user.name} detail={roleOf(user)}>
                  {!user.owner && <Button onClick={() => edit(user)}>Edit…</Button>}
                  {!user.owner && (
                    <Button class="danger" onClick={() => remove(user)}>
                      Remove…
                    </Button>
                  )}
                </Item>
              ))}
            </ul>
          )}
        </Shown>
      </Section>
      {users.value && (
        <Section title="Add a user">
          <Form submit="Add user" onSubmit={add}>
            <div class="columns">
              <Field label="Name" name="name" required autocomplete="off" {...verbatim} />
              <Field label="Password" name="password" {...newPassword} />
            </div>
            <AllowPrivate />
          </Form>
        </Section>
      )}
    </Page>
  );
}
