import { useState } from "preact/hooks";
import type { Post, Publication } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { Field, Form, type Values, verbatim } from "../ui/form.js";
import { longDate } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Item, Section, Shown } from "./page.js";

const PAGE = 20;

/** Text with no closing or lone tag in it is not HTML: it is escaped, and its blank lines make paragraphs. */
function toHtml(text: string) {
  if (/<\/[a-z]\w*>|<(p|br|hr|img)(\s[^<>]*)?\/?>/i.test(text)) return text;
  const escaped = text.trim().replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return escaped
    ? escaped
        .split(/\n\s*\n/)
        .map((part) => `<p>${part.replace(/\r?\n/g, "<br>").trim()}</p>`)
        .join("\n")
    : null;
}

const read = (values: Values) => ({
  title: values("title").trim(),
  url: values("url").trim() || null,
  html: toHtml(values("html")),
});

const Fields = ({ post }: { post?: Post }) => (
  <>
    <div class="columns">
      <Field label="Post’s title" name="title" required defaultValue={post?.title} autocomplete="off" />
      <Field
        label="Link"
        name="url"
        type="url"
        placeholder="Optional"
        defaultValue={post?.url ?? ""}
        autocomplete="off"
        {...verbatim}
      />
    </div>
    <Field label="Text" name="html" rows={5} placeholder="Plain text or HTML" defaultValue={post?.html ?? ""} />
  </>
);

/** A published feed's entries, newest first. Own posts can be written, edited and removed. */
export function Posts({ feed }: { feed: Publication }) {
  const [cursors, setCursors] = useState<string[]>([]);
  const page = useLoad(
    () => api("GET /publications/{name}/posts", { path: [feed.name], query: { limit: PAGE, cursor: cursors.at(-1) } }),
    [cursors],
  );
  const own = feed.source.kind === "posts";
  const add = async (values: Values, form: HTMLFormElement) => {
    await api("POST /publications/{name}/posts", { path: [feed.name], body: read(values) });
    form.reset();
    setCursors([]);
  };
  const edit = (post: Post) =>
    ask("Edit post", <Fields post={post} />, "Save", (values) => {
      // Text that was left alone is not read anew as plain text.
      const body = { ...read(values), ...(values("html") === post.html && { html: post.html }) };
      return api("PATCH /publications/{name}/posts/{id}", { path: [feed.name, post.id], body }).then(page.reload);
    });
  const remove = (post: Post) =>
    ask(`Remove ${post.title}?`, "Readers that have fetched it keep their copy.", "Remove", () =>
      api("DELETE /publications/{name}/posts/{id}", { path: [feed.name, post.id] }).then(page.reload),
    );
  return (
    <>
      {own && feed.status === "live" && (
        <Section title="Write a post">
          <Form submit="Post" onSubmit={add}>
            <Fields />
          </Form>
        </Section>
      )}
      <Section title={own ? "Posts" : "What it shows now"}>
        <Shown loaded={page}>
          {({ items, cursor }) => (
            <>
              {!items.length && <p class="soft small">Nothing yet.</p>}
              <ul class="items">
                {items.map((post) => (
                  <Item key={post.id} name={post.title || "Untitled"} detail={longDate(post.published)}>
                    {own && (
                      <div class="row">
                        <Button onClick={() => edit(post)}>Edit…</Button>
                        <Button class="danger" onClick={() => remove(post)}>
                          Remove…
                        </Button>
                      </div>
                    )}
                  </Item>
                ))}
              </ul>
              {(cursor || cursors.length > 0) && (
                <div class="row">
                  <Button disabled={!cursors.length} onClick={() => setCursors(cursors.slice(0, -1))}>
                    Newer
                  </Button>
                  <Button disabled={!cursor} onClick={() => cursor && setCursors([...cursors, cursor])}>
                    Older
                  </Button>
                </div>
              )}
            </>
          )}
        </Shown>
      </Section>
    </>
  );
}
