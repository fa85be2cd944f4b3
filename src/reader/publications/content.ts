// A stored publication as the feed that readers get.
import type { EntryInput, FeedInput } from "../../formats/write/input.js";
import type { FeedState } from "../../publish/state.js";
import { countPosts, lastChangedPosts, type PostRow } from "../../store/publications.js";
import type { Context } from "../context.js";
import { cloudEndpoint } from "../push/requests.js";
import { dateOrNull } from "../subscriptions/list.js";
import { type Current, sharedPosts } from "./copies.js";
import { authorityOf, deletesAt, type Ending, type Stored, statusOf, WINDOW } from "./stored.js";
import type { Post } from "./types.js";

/** The column `details` of an own post. */
export type PostDetails = Pick<Post, "title" | "url" | "html" | "author"> &
  Partial<Pick<Post, "text" | "enclosures">> & {
    /** What an adopted entry had beyond these, such as categories or an episode's length. */
    adopted?: EntryInput;
  };

export function toPost({ id, permanentId, details, createdAt, changedAt }: PostRow): Post {
  const { title, url, html, text = null, author, enclosures = [] }: PostDetails = JSON.parse(details);
  const [published, updated] = [new Date(createdAt), new Date(Math.max(createdAt, changedAt))];
  return { id, permanentId, title, url, html, text, author, enclosures, published, updated };
}

function toEntry(post: Post, adopted: EntryInput = {}): EntryInput {
  const { permanentId, title, url, html, author, published, updated, enclosures } = post;
  return {
    ...adopted,
    authors: adopted.authors ?? (author ? [{ name: author }] : []),
    // An adopted entry that came without an id stays so, unless it is given another link.
    id: adopted.id === "" && (url === null || url === permanentId) ? undefined : permanentId,
    title,
    url: url ?? undefined,
    // An adopted entry whose only text was its summary keeps it there.
    ...(adopted.summary === "" ? { summary: html ?? undefined } : { content: html ?? undefined }),
    published,
    updated,
    enclosures,
  };
}

const isEpisode = (row: PostRow) => toPost(row).enclosures.some(({ type }) => /^(audio|video)\//i.test(type ?? ""));

/** Podcast directories drop an episode that is no longer listed, so a podcast is bounded by its size alone. */
async function listedPosts({ store }: Context, { id, details }: Stored): Promise<PostRow[]> {
  const latest = await lastChangedPosts(store, id, WINDOW);
  if (!(details.adopted?.itunes || latest.some(isEpisode))) return latest;
  return lastChangedPosts(store, id, { ...WINDOW, entries: WINDOW.characters });
}

/** How many of its own posts are kept but past what the feed lists. */
export async function unlistedCount(context: Context, stored: Stored): Promise<number> {
  return (await countPosts(context.store, stored.id)) - (await listedPosts(context, stored)).length;
}

/** The feed without its entries. */
export function headOf(stored: Stored): FeedInput {
  const { title, description, siteUrl, author, language, hub, cloud, updatedAt, adopted } = stored.details;
  const host = authorityOf(stored)?.split("@").at(-1);
  return {
    ...adopted,
    authors: adopted?.authors ?? [{ name: author ?? title }],
    id: stored.permanentId,
    title,
    description: description ?? undefined,
    siteUrl: siteUrl ?? (host && `https://${host}/`),
    language: language ?? undefined,
    updated: new Date(updatedAt),
    hubs: hub ? [hub] : [],
    cloud: cloud ? cloudEndpoint(cloud) : undefined,
  };
}

export async function feedOf(context: Context, current: Current): Promise<FeedInput> {
  const { stored } = current;
  const entries =
    stored.details.source.kind === "posts"
      ? (await listedPosts(context, stored)).map((row) => toEntry(toPost(row), JSON.parse(row.details).adopted))
      : (await sharedPosts(context.store, current)).map((post) => toEntry(post));
  return { ...headOf(stored), entries };
}

/** The state of one format's file, whose addresses are `here`. Where that is the very place that the feed moved to, the feed is there. */
export function stateOf(stored: Stored, ending: Ending, here: string | (string | undefined)[], now: number): FeedState {
  const status = statusOf(stored, now);
  if (status === "deleted") return { status, since: dateOrNull(deletesAt(stored)) ?? undefined };
  const { movedTo, movedAt, endsAt } = stored.details;
  if (movedTo && ![here].flat().includes(movedTo[ending]))
    return { status: "moved", location: movedTo[ending], since: dateOrNull(movedAt) ?? undefined };
  if (endsAt === undefined || endsAt > now) return { status: "live", sunset: dateOrNull(endsAt) ?? undefined };
  return { status: "finished", since: new Date(endsAt), sunset: dateOrNull(deletesAt(stored)) ?? undefined };
}

export const isOpen = ({ status }: FeedState): boolean => status === "live" || status === "finished";
