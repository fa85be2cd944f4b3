import { runOf } from "../../scan.js";
import { htmlToText } from "../html-line.js";
import type { EntryInput, FeedInput, WrittenFeed } from "./input.js";
import { rfc3339 } from "./times.js";
import { absolute, whole } from "./values.js";

// Items are joined from strings, as `JSON.stringify` takes twice as long over them.

const plainUntil = runOf(" !#-[\\]-\\ud7ff");

/** The inside of a JSON string. */
function escaped(value: string | undefined): string {
  const text = typeof value === "string" ? value : String(value);
  let at = plainUntil(text, 0);
  if (at === text.length) return text;
  let result = "";
  let from = 0;
  for (let escapes = 0; at < text.length; at = plainUntil(text, from)) {
    const code = text.charCodeAt(at);
    // Pieces pay only for quotes and line breaks, and only while those are few.
    const isDense = ++escapes * 16 > at + 256;
    if (isDense || (code !== 34 && code !== 10)) return result + JSON.stringify(text.slice(from)).slice(1, -1);
    result += text.slice(from, at) + (code === 34 ? '\\"' : "\\n");
    from = at + 1;
  }
  return result + text.slice(from);
}

/** The inside of the list of authors. */
function authorsOf({ authors }: FeedInput | EntryInput, base: string | undefined): string {
  let list = "";
  for (const { name, email, url } of authors ?? []) {
    const link = absolute(url, base);
    const address = link ? escaped(link) : email && `mailto:${escaped(email)}`;
    if (!name && !address) continue;
    if (list) list += ",";
    if (!address) list += `{"name":"${escaped(name)}"}`;
    else list += name ? `{"name":"${escaped(name)}","url":"${address}"}` : `{"url":"${address}"}`;
  }
  return list;
}

// JSON.stringify leaves undefined out, but would write the null of an untyped caller.
export function writeJson(feed: FeedInput): WrittenFeed {
  const base = absolute(feed.selfUrl) ?? absolute(feed.siteUrl);
  const items = feed.entries?.map((entry) => writeItem(entry, base)) ?? [];
  const newUrl = absolute(feed.newUrl, base) ?? (feed.newUrl || undefined);
  const head = JSON.stringify({
    version: "https://jsonfeed.org/version/1.1",
    title: feed.title,
    home_page_url: absolute(feed.siteUrl, base),
    feed_url: absolute(feed.selfUrl, base),
    description: feed.description || undefined,
    next_url: absolute(feed.paging?.next, base),
    icon: absolute(feed.image?.url, base),
    favicon: absolute(feed.icon, base),
    language: feed.language || undefined,
    expired: feed.ended ? true : undefined,
    hubs: feed.hubs?.length ? feed.hubs.map((url) => ({ type: "WebSub", url })) : undefined,
    _godwit: feed.id || newUrl ? { id: feed.id || undefined, new_url: newUrl } : undefined,
  });
  // `join` would copy all the text once more.
  const list = items.reduce((list, item) => (list ? `${list},\n${item}` : item), "");
  const authors = authorsOf(feed, base);
  const text = `${head.slice(0, -1)}${authors && `,"authors":[${authors}]`},"items":[\n${list}\n]}\n`;
  return { text, entries: items };
}

function writeItem(entry: EntryInput, base: string | undefined): string {
  const { title, published, updated } = entry;
  const [url, image, summary] = [absolute(entry.url, base), absolute(entry.image, base), summaryOf(entry)];
  // Each of these leaves its quote for the next to close.
  let item = `{"id":"${escaped(entry.id)}`;
  if (url) item += `","url":"${escaped(url)}`;
  if (title) item += `","title":"${escaped(title)}`;
  if (summary) item += `","summary":"${escaped(summary)}`;
  if (image) item += `","image":"${escaped(image)}`;
  if (published) item += `","date_published":"${rfc3339(published)}`;
  if (updated) item += `","date_modified":"${rfc3339(updated)}`;
  item += `","content_html":"${escaped(entry.content ?? entry.summary)}"`;

  const authors = authorsOf(entry, base);
  if (authors) item += `,"authors":[${authors}]`;
  let tags = "";
  for (const { term } of entry.categories ?? []) tags += (tags ? '","' : ',"tags":["') + escaped(term);
  if (tags) item += `${tags}"]`;
  if (entry.enclosures?.length) item += `,"attachments":${JSON.stringify(attachmentsOf(entry, base))}`;
  return `${item}}`;
}

/** A summary here is plain text. One with markup that stands in for the content is not said twice. */
function summaryOf({ summary, content }: EntryInput): string | undefined {
  if (!summary) return undefined;
  if (summary.includes("<")) return content == null ? undefined : htmlToText(summary);
  return summary.includes("&") || summary.includes("\n") ? htmlToText(summary) : summary;
}

function attachmentsOf({ enclosures, media, itunes }: EntryInput, base: string | undefined) {
  const durations = media?.contents && new Map(media.contents.toReversed().map(({ url, duration }) => [url, duration]));
  return enclosures?.map(({ url, type, length }, index) => ({
    url: absolute(url, base) ?? url,
    mime_type: type,
    size_in_bytes: whole(length),
    duration_in_seconds: whole(durations?.get(url) ?? (index === 0 ? itunes?.duration : undefined)),
  }));
}
