// Turns an existing feed into a publication's settings and posts, with its ids and all else that it says.

import { feedIn } from "../../check/fetch.js";
import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { withoutLoneSurrogates } from "../../formats/characters.js";
import type { Entry, Feed, Person } from "../../formats/model.js";
import { mintTag, parseTag } from "../../formats/write/tag.js";
import { shorten } from "../../formats/write/values.js";
import type { Context } from "../context.js";
import type { PostDetails } from "./content.js";
import { fetchAs } from "./fetch.js";
import { checkedSettings } from "./fields.js";
import type { PublicationSettings } from "./types.js";

/** Nothing where Godwit would refuse it from a user. */
function unlessRefused<Result>(check: () => Result): Result | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof GodwitError) return undefined;
    throw error;
  }
}

const namesOf = (people: Person[]) => people.flatMap(({ name }) => name ?? []).join(", ") || null;
const storable = (id: string | undefined) => (id && withoutLoneSurrogates(id).replaceAll("\0", "")) || undefined;

function postOf(entry: Entry, fallback: number, now: number) {
  const { id, title = "", url = null, content, summary, published, updated, enclosures, ...rest } = entry;
  const timeOf = (date?: Date) => (date && date.getTime() > 0 ? Math.min(date.getTime(), now) : undefined);
  const createdAt = timeOf(published) ?? timeOf(updated) ?? fallback;
  const details: PostDetails = {
    title,
    url,
    html: content ?? summary ?? null,
    author: namesOf(entry.authors),
    enclosures,
    // An empty summary says that `html` is the summary.
    adopted: { ...rest, summary: content === undefined ? "" : summary || undefined },
  };
  // Newsboat knows an entry that has no id by its link and date, or its title, and would take it for new with one.
  if (!id && (published || !url)) details.adopted = { ...details.adopted, id: "" };
  // Other readers know such an entry by its link.
  return {
    id: storable(id ?? entry.url),
    details: JSON.stringify(details),
    createdAt,
    changedAt: timeOf(updated) ?? createdAt,
  };
}

export async function adoption(context: Context, source: string | Feed) {
  const feed = typeof source === "string" ? feedIn(await fetchAs(context, source, { orPage: true })).feed : source;
  const now = context.now();
  const description = feed.description && shorten(feed.description, 4000);
  const { title, siteUrl, language, authors, contributors, categories } = feed;
  const { copyright, image, icon, managingEditor, webMaster, dublinCore, itunes, podcast, unknownElements } = feed;
  const settings: Partial<PublicationSettings> = {};
  for (const [name, value] of Object.entries({ title, description, siteUrl, language, author: namesOf(authors) }))
    Object.assign(
      settings,
      unlessRefused(() => checkedSettings({ [name]: value })),
    );
  const authority = parseTag(feed.id ?? "")?.authority ?? URL.parse(siteUrl ?? "")?.hostname;
  // Oldest first, so that their numbers rise with time. Those without a date keep the feed's order.
  const posts = feed.entries.map((entry, place) => postOf(entry, now - place * SECOND, now));
  return {
    id: storable(feed.id),
    authority: authority && unlessRefused(() => mintTag({ authority })) ? authority : undefined,
    settings,
    // Not its addresses, hubs, schedule or end: those were its old server's.
    head: {
      ...{ authors: authors.length > 0 ? authors : undefined, contributors, categories, copyright, image, icon },
      ...{ managingEditor, webMaster, dublinCore, itunes, podcast, unknownElements },
    },
    posts: posts.reverse().sort((a, b) => a.createdAt - b.createdAt),
  };
}
