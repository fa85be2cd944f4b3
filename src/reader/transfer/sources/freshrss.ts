// Reads FreshRSS's SQLite database, in which all text but an entry's content is HTML-escaped, ids and links too.
import { addTo } from "../../../groups.js";
import type { ForeignDatabase } from "../../../store/other-readers.js";
import type { Intake, SourceFeed } from "../staging.js";
import { addFreshRssRules } from "./freshrss-rules.js";
import { freshRssFacts, unknownAttributes } from "./freshrss-settings.js";
import * as read from "./values.js";

const attributesOf = (row: read.Fields) => read.fields(read.jsonIn(row.attributes));

/** Gives the names of categories or labels by their ids, and adds their rules. */
function readNames(intake: Intake, rows: Iterable<read.Fields>, kind: "folder" | "label") {
  const names = new Map<unknown, string>();
  for (const row of rows) {
    const [title, attributes] = [read.unescaped(row.name), attributesOf(row)];
    if (!title) continue;
    names.set(row.id, title);
    addFreshRssRules(intake, attributes, { [kind]: title });
    const dynamic = attributes.opml_url ? ["following an OPML file"] : [];
    intake.leaveBehind(title, [...unknownAttributes(attributes), ...dynamic]);
  }
  return names;
}

export async function readFreshRss(intake: Intake, database: ForeignDatabase): Promise<"freshrss"> {
  const folders = readNames(intake, database.rows("category"), "folder");
  const labels = readNames(intake, database.rows("tag"), "label");
  const feeds = new Map<unknown, SourceFeed>();
  for (const row of database.rows("feed")) {
    const feed = intake.feed(read.unescaped(row.url) ?? "", {
      subscribe: true,
      customTitle: read.unescaped(row.name),
      siteUrl: read.unescaped(row.website),
      folder: folders.get(row.category),
      ...freshRssFacts(row, attributesOf(row)),
    });
    addFreshRssRules(intake, attributesOf(row), { feed });
    feeds.set(row.id, feed);
  }
  const labelled = new Map<unknown, string[]>();
  for (const { id_entry, id_tag } of database.rows("entrytag")) addTo(labelled, id_entry, labels.get(id_tag) ?? "");

  // The second table holds what its last refresh has not yet moved to the first.
  for (const table of ["entry", "entrytmp"]) {
    for (const row of database.rows(table)) {
      const enclosures = read.records(attributesOf(row).enclosures);
      await intake.add(feeds.get(row.id_feed) ?? intake.feed(""), {
        id: read.unescaped(row.guid),
        url: read.unescaped(row.link),
        title: read.unescaped(row.title),
        content: read.text(row.content),
        published: read.date(row.date),
        authors: read.authors(read.unescaped(row.author)?.split(";") ?? []),
        categories: read.categories(read.unescaped(row.tags)?.split(/(?:^|\s)#/) ?? []),
        enclosures: enclosures.flatMap(({ url, type, length }) => read.enclosure(read.unescaped(url), type, length)),
        read: Number(row.is_read) === 1,
        starred: Number(row.is_favorite) === 1,
        tags: labelled.get(row.id),
        // An id is the microsecond at which the entry came.
        seenAt: Number(row.id) > 1e15 ? Math.floor(Number(row.id) / 1000) : intake.now,
      });
    }
  }
  return "freshrss";
}
