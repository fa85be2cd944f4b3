import { htmlToText } from "../html-text.js";
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { nameOf, rfc3339, whole } from "./values.js";

const listOf = <T, U>(list: readonly T[] | undefined, each: (item: T, index: number) => U): U[] | undefined =>
  list?.length ? list.map(each) : undefined;

const authorsOf = ({ authors }: FeedInput | EntryInput) =>
  listOf(authors?.filter(nameOf), ({ name, email, url }) => ({
    name: name || undefined,
    url: url || (email ? `mailto:${email}` : undefined),
  }));

// JSON.stringify leaves undefined out, but would write the null of an untyped caller.
export function writeJson(feed: FeedInput): WrittenFeed {
  const items = feed.entries?.map(toItem) ?? [];
  const document = {
    version: "https://jsonfeed.org/version/1.1",
    title: feed.title,
    home_page_url: feed.siteUrl || undefined,
    feed_url: feed.selfUrl || undefined,
    description: feed.description || undefined,
    next_url: feed.paging?.next || undefined,
    icon: feed.image?.url || undefined,
    favicon: feed.icon || undefined,
    authors: authorsOf(feed),
    language: feed.language || undefined,
    expired: feed.ended ? true : undefined,
    hubs: listOf(feed.hubs, (url) => ({ type: "WebSub", url })),
    _godwit: feed.id ? { id: feed.id } : undefined,
    items,
  };
  return { text: `${JSON.stringify(document)}\n`, entries: () => items.map((item) => JSON.stringify(item)) };
}

function toItem(entry: EntryInput) {
  const { summary, content } = entry;
  // A summary here is plain text. One with markup that stands in for the content is not said twice.
  const hasSummary = summary && (content != null || !summary.includes("<"));
  return {
    id: `${entry.id}`,
    url: entry.url || undefined,
    title: entry.title || undefined,
    content_html: content ?? summary,
    summary: hasSummary ? htmlToText(summary) || undefined : undefined,
    image: entry.image || undefined,
    date_published: rfc3339(entry.published),
    date_modified: rfc3339(entry.updated),
    authors: authorsOf(entry),
    tags: listOf(entry.categories, ({ term }) => term),
    attachments: listOf(entry.enclosures, ({ url, type, length }, index) => ({
      url,
      mime_type: type,
      size_in_bytes: whole(length),
      duration_in_seconds: whole(
        entry.media?.contents?.find((media) => media.url === url)?.duration ??
          (index === 0 ? entry.itunes?.duration : undefined),
      ),
    })),
  };
}
