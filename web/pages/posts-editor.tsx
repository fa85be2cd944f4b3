// The form for a post. What is typed stays on the device until it is posted, also if the session ends.
import { useState } from "preact/hooks";
import type { Post, Publication } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { ownName } from "../data/base.js";
import { Button } from "../ui/controls.js";
import { Choice, changesTo, Field, Form, verbatim } from "../ui/form.js";
import { session } from "./page.js";
import { Preview } from "./posts-preview.js";

/** As a `datetime-local` field has it. */
const localTime = (iso: string) =>
  new Date(Date.parse(iso) - new Date(iso).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

const fieldsOf = (post?: Post) => ({
  title: post?.title ?? "",
  url: post?.url ?? "",
  format: post?.html && post.text === null ? "html" : "text",
  body: post?.text ?? post?.html ?? "",
  date: post ? localTime(post.published) : "",
  file: post?.enclosures[0]?.url ?? "",
});
type Fields = ReturnType<typeof fieldsOf>;

/** Only what differs from the post, and the key that makes sending it again safe. */
type Draft = Partial<Fields> & { key: string };

// `randomUUID` exists only on HTTPS and localhost.
const blank = (): Draft => ({ key: crypto.getRandomValues(new Uint32Array(4)).join("-") });

function useDraft(name: string) {
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(localStorage.getItem(name) ?? "null") ?? blank());
  const keep = (next: Draft) => {
    setDraft(next);
    try {
      localStorage.setItem(name, JSON.stringify(next));
    } catch {
      // A full disk is no reason to stop typing.
    }
  };
  const discard = () => {
    localStorage.removeItem(name);
    setDraft(blank());
  };
  return { draft, keep, discard };
}

const textOf = ({ format, body }: Fields) => (format === "html" ? { html: body } : { text: body });

function requestOf(fields: Fields, post?: Post) {
  const { title, url, format, body, date, file } = changesTo(fieldsOf(post), fields);
  const others = post?.enclosures.slice(1) ?? [];
  return {
    title,
    url,
    ...((format ?? body) !== undefined && textOf(fields)),
    published: date ? new Date(date).toISOString() : undefined,
    enclosures: file === undefined ? undefined : [...(file.trim() ? [{ url: file }] : []), ...others],
  };
}

const words = (text: string | null) => (text ?? "").replace(/[\s\p{Cc}\ufffd]/gu, "");

/** Writes a new post, or edits `post`. */
export function PostEditor(props: { feed: Publication; post?: Post; onSaved: () => void; onClose?: () => void }) {
  const { feed, post, onSaved, onClose } = props;
  const { draft, keep, discard } = useDraft(ownName(`draft ${session()?.user.id} ${feed.name} ${post?.id ?? "new"}`));
  const [preview, setPreview] = useState<string>();
  const fields = { ...fieldsOf(post), ...draft };
  const set = (name: keyof Fields, value: string) => {
    keep({ ...draft, [name]: value });
    setPreview(undefined);
  };
  const bound = (name: keyof Fields) => ({
    value: fields[name],
    autocomplete: "off",
    onInput: (event: { currentTarget: HTMLInputElement }) => set(name, event.currentTarget.value),
  });
  const close = () => {
    discard();
    setPreview(undefined);
    onClose?.();
  };

  async function add() {
    const body = { ...requestOf(fields), title: fields.title, key: draft.key };
    const made = await api("POST /publications/{name}/posts", { path: [feed.name], body });
    const isSame =
      words(made.title + (made.text ?? made.html ?? "")) === words(fields.title + fields.body) &&
      Boolean(made.url) === Boolean(fields.url.trim()) &&
      Boolean(made.enclosures[0]) === Boolean(fields.file.trim());
    if (isSame) return;
    keep({ ...draft, ...blank() });
    onSaved();
    throw new Error(
      `Your earlier attempt went through, as “${made.title}”, without the changes that you have made since. Edit that post, or press Post to publish this as another.`,
    );
  }
  async function save() {
    if (!post) await add();
    else
      await api("PATCH /publications/{name}/posts/{id}", { path: [feed.name, post.id], body: requestOf(fields, post) });
    close();
    onSaved();
  }
  const showPreview = async () =>
    setPreview((await api("POST /post-preview", { body: { ...textOf(fields), url: fields.url } })).html);

  const isChanged = Object.values(requestOf(fields, post)).some((value) => value !== undefined);
  const beside = (
    <>
      <Button onClick={showPreview}>Preview</Button>
      {(post || isChanged) && <Button onClick={close}>{post ? "Cancel" : "Discard"}</Button>}
    </>
  );
  return (
    <Form submit={post ? "Save" : "Post"} onSubmit={save} beside={beside}>
      <div class="columns">
        <Field label="Post’s title" required={post?.title !== ""} {...bound("title")} />
        <Field label="Link" type="url" placeholder="Optional" {...bound("url")} {...verbatim} />
      </div>
      <Field label="Text" rows={6} {...bound("body")} />
      <div class="columns">
        <Choice
          key={draft.key}
          label="Written as"
          value={fields.format}
          options={{ text: "Plain text", html: "HTML" }}
          onChange={(format) => set("format", format)}
        />
        <Field label="Date" type="datetime-local" hint={!post && "Now, if you leave it empty."} {...bound("date")} />
        <Field
          label="Audio, video or file"
          type="url"
          placeholder="Optional address"
          {...bound("file")}
          {...verbatim}
        />
      </div>
      {preview !== undefined && <Preview html={preview} />}
    </Form>
  );
}
