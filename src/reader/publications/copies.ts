// Makes the public copy of each shared entry, whole or cut to its title. No entry goes out any other way.
import { pluck } from "../../groups.js";
import type { Details } from "../../lifecycle/items.js";
import { fullRows } from "../../store/entry-reads.js";
import { shownLink } from "../../store/entry-scan.js";
import { postDetails } from "../../store/shared-entries.js";
import type { Session } from "../../store/store.js";
import { loadEntryBody } from "../entries/full.js";
import { webUrl } from "../subscriptions/list.js";
import type { HtmlOptions } from "../types.js";
import { type Stored, WINDOW } from "./stored.js";
import type { Post } from "./types.js";

/** An entry that a publication holds. It has no post until the publication is next settled. */
export interface SharedEntry {
  id: number;
  feedId: number;
  postId: number | null;
  permanentId: string | null;
  whole: boolean;
  /** The home page of its feed's host, which is all that an entry links to unless it is whole. */
  root: string | null;
  /** Its feed's title, which stands in for an author. */
  credit: string | null;
}

/** All that may go out of an entry. `html` is the publisher's, untrusted. */
export interface Copy extends Pick<Details, "baseUrl" | "image" | "enclosures" | "updated"> {
  title: string;
  url: string | null;
  published: number;
  html?: string;
  author?: string | null;
}

/** A publication, and the entries that it shares at this moment. */
export interface Current {
  stored: Stored;
  shared: SharedEntry[];
}

export const postIds = (shared: SharedEntry[]) => shared.flatMap(({ postId }) => postId ?? []);

/** A title may spell out an address, as an untitled post's often does, and any address may hold the secret. */
const headline = ({ title, published }: Pick<Copy, "title" | "published">, { root }: SharedEntry): Copy => ({
  title: title.replace(/\b(?:https?:\/\/|www\.)\S+/gi, "…"),
  published,
  url: root,
});

async function storedCopies(session: Session, { shared }: Current): Promise<(Copy | undefined)[]> {
  const posts = await postDetails(session, postIds(shared));
  return shared.map(({ postId }) => JSON.parse(posts.find(({ id }) => id === postId)?.details ?? "{}").copy);
}

async function freshCopies(session: Session, { stored, shared }: Current): Promise<(Copy | undefined)[]> {
  const rows = await fullRows(session, stored.userId ?? 0, pluck(shared, "id"));
  let room = WINDOW.characters;
  return shared.map((entry) => {
    const row = rows.find(({ id }) => id === entry.id);
    if (!row) return undefined;
    const { title, url, feedUrl } = row;
    const published = Math.min(row.published ?? row.arrivedAt, row.arrivedAt);
    if (!entry.whole) return headline({ title, published }, entry);
    const { baseUrl = url ?? feedUrl, image, enclosures, updated, authors }: Details = JSON.parse(row.details);
    // Past the window's size, an entry goes without its text.
    const html = row.html.length <= room ? row.html : "";
    room -= html.length;
    const author = authors?.flatMap(({ name }) => name ?? []).join(", ") || entry.credit;
    return { title, url, published, html, author, baseUrl, image, enclosures, updated };
  });
}

/** The entries as they are now or, in a finished feed, as they were at its finish. */
export async function copiesOf(session: Session, current: Current) {
  const copies = await (current.stored.details.frozen ? storedCopies : freshCopies)(session, current);
  return current.shared.flatMap((entry, index) => {
    const copy = copies[index];
    const { feedId, postId, permanentId, whole } = entry;
    if (!copy || postId === null || permanentId === null) return [];
    // A finished feed's whole entry is cut down too, if the user takes back that its address is public.
    return { feedId, postId, permanentId, copy: whole || copy.html === undefined ? copy : headline(copy, entry) };
  });
}

export async function sharedPosts(
  session: Session,
  current: Current,
  { rewriteImage }: HtmlOptions = {},
): Promise<Post[]> {
  if (current.shared.length === 0) return [];
  const entryBody = await loadEntryBody();
  return (await copiesOf(session, current)).map(({ feedId, postId, permanentId, copy }) => {
    const options = { rewriteImage: (url: string) => rewriteImage?.(url, feedId) ?? url };
    const { title, url, html = "", author = null, published, updated = 0, enclosures = [] } = copy;
    return {
      id: postId,
      permanentId,
      title,
      url: shownLink(url),
      html: entryBody({ ...copy, html, image: webUrl(copy.image) }, options).html || null,
      text: null,
      author,
      enclosures: enclosures.filter(({ url }) => webUrl(url)).map(({ url, type, length }) => ({ url, type, length })),
      published: new Date(published),
      updated: new Date(updated > published && updated <= current.stored.details.updatedAt ? updated : published),
    };
  });
}
