import { type ComponentChildren, render } from "preact";
import { Button } from "./controls.js";
import { Form, type Values } from "./form.js";

/** Shows a modal dialog. `content` is given the function that closes it. */
export function showDialog(title: string, content: (close: () => void) => ComponentChildren) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const close = () => dialog.close();
  dialog.ariaLabel = title;
  render(
    <div class="stack">
      <h2>{title}</h2>
      {content(close)}
    </div>,
    dialog,
  );
  addEventListener("popstate", close);
  dialog.onclose = () => {
    removeEventListener("popstate", close);
    render(null, dialog);
    dialog.remove();
  };
  dialog.showModal();
}

/** Asks before doing something. The dialog stays, with the reason, if that fails. */
export function ask(title: string, content: ComponentChildren, submit: string, work: (values: Values) => unknown) {
  showDialog(title, (close) => (
    <Form
      submit={submit}
      beside={<Button onClick={close}>Cancel</Button>}
      onSubmit={async (values) => {
        await work(values);
        close();
      }}
    >
      {typeof content === "string" ? <p>{content}</p> : content}
    </Form>
  ));
  // A bare question is about something that cannot be undone, so a stray Enter must cancel.
  if (typeof content === "string") document.querySelector<HTMLElement>("dialog[open] [type=button]")?.focus();
}
