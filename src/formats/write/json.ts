import { htmlToText } from "../html-text.js";
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { absolute, nameOf, rfc3339, whole } from "./values.js";

const listOf = <T, U>(list: readonly T[] | undefined, each: (item: T, index: number) => U): U[] | undefined =>
  list?.length ? list.map(each) : undefined;

const authorsOf = ({ authors }: FeedInput | EntryInput, base: string | undefined) =>
  listOf(authors?.filter(nameOf), ({ name, email, url }) => ({
    name: name || undefined,
    url: absolute(url, base) ?? (email ? `mailto:${email}` : undefined),
  }));

// JSON.stringify leaves undefined out, but would write the null of an untyped caller.
export function writeJson(feed: FeedInput): WrittenFeed {
  const base = absolute(feed.selfUrl) ?? absolute(feed.siteUrl);
  const items = feed.entries?.map((entry) => writeItem(entry, base)) ?? [];
  const document = {
    version: "https://jsonfeed.org/version/1.1",
    title: feed.title,
    home_page_url: absolute(feed.siteUrl, base),
    feed_url: absolute(feed.selfUrl, base),
    description: feed.description || undefined,
    next_url: absolute(feed.paging?.next, base),
    icon: absolute(feed.image?.url, base),
    favicon: absolute(feed.icon, base),
    authors: authorsOf(feed, base),
    language: feed.language || undefined,
    expired: feed.ended ? true : undefined,
    hubs: listOf(feed.hubs, (url) => ({ type: "WebSub", url })),
    _godwit: feed.id ? { id: feed.id } : undefined,
  };
  // `join` would copy all the text once more.
  const list = items.reduce((list, item) => (list ? `${list},\n${item}` : item), "");
  return {
    text: `${JSON.stringify(document).slice(0, -1)},"items":[\n${list}\n]}\n`,
    entries: () => items,
  };
}

const PRINTABLE_LINES = /^[\n -[\]-\ud7ff\ue000-\uffff]*$/;

/** As `JSON.stringify`, but faster on ordinary HTML, which is most of a feed. */
const quoteHtml = (html: string): string =>
  PRINTABLE_LINES.test(html) ? `"${html.replaceAll('"', '\\"').replaceAll("\n", "\\n")}"` : JSON.stringify(html);

function writeItem(entry: EntryInput, base: string | undefined): string {
  const { summary, content } = entry;
  // A summary here is plain text. One with markup that stands in for the content is not said twice.
  const hasSummary = summary && (content != null || !summary.includes("<"));
  const item = {
    id: `${entry.id}`,
    url: absolute(entry.url, base),
    title: entry.title || undefined,
    summary: hasSummary ? (/[<&\n]/.test(summary) ? htmlToText(summary) : summary) || undefined : undefined,
    image: absolute(entry.image, base),
    date_published: rfc3339(entry.published),
    date_modified: rfc3339(entry.updated),
    authors: authorsOf(entry, base),
    tags: listOf(entry.categories, ({ term }) => term),
    attachments: listOf(entry.enclosures, ({ url, type, length }, index) => ({
      url: absolute(url, base) ?? url,
      mime_type: type,
      size_in_bytes: whole(length),
      duration_in_seconds: whole(
        entry.media?.contents?.find((media) => media.url === url)?.duration ??
          (index === 0 ? entry.itunes?.duration : undefined),
      ),
    })),
  };
  return `${JSON.stringify(item).slice(0, -1)},"content_html":${quoteHtml(`${content ?? summary}`)}}`;
}
