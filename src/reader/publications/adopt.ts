// Turns an existing feed into a publication's settings and posts, with its ids and all else that it says.

import { feedIn } from "../../check/fetch.js";
import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { withoutLoneSurrogates } from "../../formats/characters.js";
import type { Entry, Feed, Person } from "../../formats/model.js";
import { isWebUrl } from "../../formats/urls.js";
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

const RELATIVE_LINK = /\b(?:href|src|srcset|poster)\s*=\s*["']?(?![a-z][a-z\d+.-]*:|[\s"'#])/i;

/**
 * An entry with no link has the feed's address as its base, and that may be a staging server's or hold a token.
 * So only its folder is published, and only where the text needs it.
 */
function publicBase({ url = "", baseUrl = "", content = "", summary = "" }: Entry): string | undefined {
  if (isWebUrl(url)) return baseUrl || undefined;
  return RELATIVE_LINK.test(content + summary) ? URL.parse(".", baseUrl)?.href : undefined;
}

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
    adopted: { ...rest, baseUrl: publicBase(entry), summary: content === undefined ? "" : summary || undefined },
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
  const { title, language, authors, contributors, categories } = feed;
  // RSS needs a site, and the server's own address would stand in for it.
  const link = [...feed.entries.map(({ url }) => url), feed.selfUrl].find((url) => url && isWebUrl(url));
  const siteUrl = feed.siteUrl ?? URL.parse("/", link)?.href;
  const { copyright, image, icon, managingEditor, webMaster, dublinCore, itunes, podcast, unknownElements } = feed;
  const settings: Partial<PublicationSettings> = {};
  for (const [name, value] of Object.entries({ title, description, siteUrl, language, author: namesOf(authors) })) {
    unlessRefused(() => Object.assign(settings, checkedSettings({ [name]: value })));
  }
  const authority = parseTag(feed.id ?? "")?.authority ?? URL.parse(siteUrl ?? "")?.hostname;
  // An entry without a date keeps its place, just after the one above it.
  const posts: ReturnType<typeof postOf>[] = [];
  for (const entry of feed.entries) posts.push(postOf(entry, (posts.at(-1)?.createdAt ?? now + SECOND) - SECOND, now));
  return {
    id: storable(feed.id),
    authority: authority && unlessRefused(() => mintTag({ authority })) ? authority : undefined,
    settings,
    // Not its addresses, hubs, schedule or end: those were its old server's.
    head: {
      ...{ authors: authors.length > 0 ? authors : undefined, contributors, categories, copyright, image, icon },
      ...{ managingEditor, webMaster, dublinCore, itunes, podcast, unknownElements },
    },
    // Oldest first, so that their numbers rise with time.
    posts: posts.reverse().sort((a, b) => a.createdAt - b.createdAt),
  };
}
