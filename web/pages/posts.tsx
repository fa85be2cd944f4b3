import { useState } from "preact/hooks";
import type { Post, Publication } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button, RemoveButton } from "../ui/controls.js";
import { ask, showDialog } from "../ui/dialog.js";
import { longDate } from "../ui/format.js";
import { useLoad } from "../ui/load.js";
import { Facts, Item, Section, Shown } from "./page.js";
import { PostEditor } from "./posts-editor.js";
import { Preview } from "./posts-preview.js";
import { statusHere } from "./published.js";

const PAGE = 20;

/** All that the public gets of a shared entry. */
function SharedEntry({ post }: { post: Post }) {
  const [open, setOpen] = useState(false);
  const files = post.enclosures.map(({ url }) => url).join(" ");
  return (
    <li>
      <details class="grow" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <bdi class="name">{post.title || "Untitled"}</bdi>
        </summary>
        {open && (
          <div class="stack">
            <Facts facts={{ Date: longDate(post.published), Link: post.url, Author: post.author, Files: files }} />
            <Preview html={post.html ?? ""} />
          </div>
        )}
      </details>
    </li>
  );
}

/** A published feed's entries, newest first. Own posts can be written, edited and removed. */
export function Posts({ feed }: { feed: Publication }) {
  const [cursors, setCursors] = useState<string[]>([]);
  const query = { limit: PAGE, cursor: cursors.at(-1), pictures: "proxied" } as const;
  const page = useLoad(() => api("GET /publications/{name}/posts", { path: [feed.name], query }), [cursors]);
  const own = feed.source.kind === "posts";
  const edit = (post: Post) =>
    showDialog("Edit post", (close) => <PostEditor feed={feed} post={post} onSaved={page.reload} onClose={close} />);
  const remove = (post: Post) =>
    ask(`Remove ${post.title || "this post"}?`, "Readers that have fetched it keep their copy.", "Remove", () =>
      api("DELETE /publications/{name}/posts/{id}", { path: [feed.name, post.id] }).then(page.reload),
    );
  return (
    <>
      {own && statusHere(feed) === "live" && (
        <Section title="Write a post">
          <PostEditor feed={feed} onSaved={() => setCursors([])} />
        </Section>
      )}
      <Section
        title={own ? "Posts" : "What it shows now"}
        about={!own && "Open an entry to see all that the public gets of it."}
      >
        <Shown loaded={page}>
          {({ items, cursor, unlisted }) => (
            <>
              {!items.length && <p class="soft small">Nothing yet.</p>}
              {unlisted && (
                <p class="soft small">
                  The feed leaves out {unlisted.toLocaleString()} of these. It lists up to 4 million characters, and a
                  blog its latest 200 posts.
                </p>
              )}
              <ul class="items">
                {items.map((post) =>
                  own ? (
                    <Item key={post.id} name={post.title || "Untitled"} detail={longDate(post.published)}>
                      <div class="row">
                        <Button onClick={() => edit(post)}>Edit…</Button>
                        <RemoveButton onClick={() => remove(post)} />
                      </div>
                    </Item>
                  ) : (
                    <SharedEntry key={post.id} post={post} />
                  ),
                )}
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
