// Reads Newsboat's cache.db.
import { textToHtml } from "../../../formats/escape.js";
import type { ForeignDatabase } from "../../../store/other-readers.js";
import type { Intake } from "../staging.js";
import * as read from "./values.js";

export const newsboatRefusal = (address: string): string | undefined =>
  /^(?:exec|filter|query):/.test(address)
    ? "It is made by a command or query of Newsboat's, and has no address."
    : undefined;

export async function readNewsboat(intake: Intake, database: ForeignDatabase): Promise<"newsboat"> {
  for (const row of database.rows("rss_feed")) {
    const address = read.text(row.rssurl) ?? "";
    intake.feed(address, {
      subscribe: true,
      refusal: newsboatRefusal(address),
      title: read.text(row.title),
      siteUrl: read.text(row.url),
    });
  }
  for (const row of database.rows("rss_item")) {
    const content = read.text(row.content);
    const deleted = Number(row.deleted) === 1;
    await intake.add(intake.feed(read.text(row.feedurl) ?? ""), {
      id: read.text(row.guid),
      url: read.text(row.url),
      title: read.text(row.title),
      content: content && row.content_mime_type === "text/plain" ? textToHtml(content) : content,
      baseUrl: read.text(row.base),
      published: read.date(row.pubDate),
      authors: read.authors([read.text(row.author)]),
      enclosures: read.enclosure(read.text(row.enclosure_url), row.enclosure_type),
      // A deleted one is kept as read, or the feed would bring it again as news.
      read: deleted || Number(row.unread) === 0,
      // Newsboat has flags where others have stars.
      starred: !deleted && read.text(row.flags) !== undefined,
      seenAt: intake.now,
    });
  }
  return "newsboat";
}
