// Writes, edits and lists a published feed's entries.
import { isDeepStrictEqual } from "node:util";
import { GodwitError, invalid } from "../../errors.js";
import { deletePosts, insertPost, type PostRow, postsBefore, postWith, updatePost } from "../../store/publications.js";
import type { Session } from "../../store/store.js";
import type { Context } from "../context.js";
import { loadEntryBody } from "../entries/full.js";
import type { HtmlOptions } from "../types.js";
import { type PostDetails, toPost, unlistedCount } from "./content.js";
import { sharedPosts } from "./copies.js";
import { upToDate } from "./current.js";
import { checkedDate, checkedPost } from "./fields.js";
import { change, dropAdoptedAuthors } from "./manage.js";
import { expectStatus, mintPostId, own, type Stored, save } from "./stored.js";
import type { NewPost, Post, PostChanges, PostPage } from "./types.js";

function expectPosts({ name, details: { source } }: Stored): void {
  if (source.kind === "posts") return;
  const what = source.kind === "stars" ? "your stars" : `the folder “${source.folder}”`;
  throw new GodwitError("conflict", `The feed “${name}” shows ${what}, and has no posts of its own.`);
}

/** A finished feed's entries may still be corrected or withdrawn. */
async function editable(session: Session, stored: Stored, now: number, id: number): Promise<PostRow> {
  expectPosts(stored);
  expectStatus(stored, now, ["live", "finished"], "be edited");
  const row = Number.isSafeInteger(id) ? await postWith(session, stored.id, "id", id) : undefined;
  if (!row) throw new GodwitError("not-found", `The feed “${stored.name}” has no entry ${id}.`);
  return row;
}

export async function post(context: Context, name: string, given: NewPost): Promise<Post> {
  const fields = checkedPost({ ...given, title: given.title ?? "" });
  const details = JSON.stringify({ url: null, html: null, author: null, ...fields });
  const keyed = given.key && (await import("../../formats/write/complete.js")).urn(given.key);
  return change(context, name, async (session, stored, now) => {
    expectPosts(stored);
    const permanentId = mintPostId(stored, keyed ? keyed.slice("urn:uuid:".length) : undefined);
    const earlier = keyed && (await postWith(session, stored.id, "permanentId", permanentId));
    if (earlier) return toPost(earlier);
    expectStatus(stored, now, ["live"], "take new entries");
    const createdAt = given.published === undefined ? now : checkedDate(given.published, now);
    const changedAt = (await save(session, stored, {}, now)).details.updatedAt;
    return toPost(await insertPost(session, { publicationId: stored.id, permanentId, details, createdAt, changedAt }));
  });
}

export function editPost(context: Context, name: string, id: number, given: PostChanges): Promise<Post> {
  const changes = checkedPost(given);
  return change(context, name, async (session, stored, now) => {
    const row = await editable(session, stored, now, id);
    const before: PostDetails = JSON.parse(row.details);
    const after = { ...before, ...changes };
    if (after.author !== before.author) dropAdoptedAuthors(after);
    const createdAt = given.published === undefined ? row.createdAt : checkedDate(given.published, now);
    const details = JSON.stringify(after);
    if (isDeepStrictEqual(toPost({ ...row, details, createdAt }), toPost(row))) return toPost(row);
    // Later than every other post, so that the edit is in the feed however old its entry is.
    const changedAt = Math.max(now, stored.details.updatedAt + 1);
    await save(session, stored, {}, changedAt);
    return toPost(await updatePost(session, id, { details, createdAt, changedAt }));
  });
}

export function removePost(context: Context, name: string, id: number): Promise<void> {
  return change(context, name, async (session, stored, now) => {
    await deletePosts(session, stored.id, [(await editable(session, stored, now, id)).id]);
    await save(session, stored, {}, now);
  });
}

export async function posts(
  context: Context,
  name: string,
  { limit = 50, cursor = `${Number.MAX_SAFE_INTEGER}` }: { limit?: number; cursor?: string } = {},
  pictures: Pick<HtmlOptions, "rewriteImage"> = {},
): Promise<PostPage> {
  if (!Number.isInteger(limit) || limit < 1 || limit > 1000) throw invalid("The limit must be from 1 to 1000.");
  if (!/^\d{1,16}$/.test(cursor)) throw invalid("That cursor is not from this list.");
  const stored = await own(context, name);
  let found: Post[];
  let unlisted = 0;
  if (stored.details.source.kind === "posts") {
    found = (await postsBefore(context.store, stored.id, Number(cursor), limit + 1)).map(toPost);
    unlisted = await unlistedCount(context, stored);
  } else {
    const all = await sharedPosts(context.store, await upToDate(context, stored), pictures);
    found = all.slice(all.findIndex(({ id }) => `${id}` === cursor) + 1);
  }
  const next = found.length > limit ? `${found[limit - 1]?.id}` : null;
  return { items: found.slice(0, limit), cursor: next, ...(unlisted > 0 && { unlisted }) };
}

export async function preview(_: Context, given: Pick<PostChanges, "html" | "text" | "url">) {
  const { html, url } = checkedPost({ html: given.html, text: given.text, url: given.url });
  return { html: (await loadEntryBody())({ html: html ?? "", url, baseUrl: url }).html };
}
