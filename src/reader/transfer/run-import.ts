import { GodwitError, isDatabaseTrouble } from "../../errors.js";
import { nameOf } from "../../lifecycle/change.js";
import { namesFeed, withNames } from "../../query/parse.js";
import { restorePast, restorePosts } from "../../store/import-writes.js";
import { insertPublication, publicationNamed } from "../../store/publications.js";
import { NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { schedulePings } from "../publications/pings.js";
import { fromRow } from "../publications/stored.js";
import { queries as saved } from "../rules/saved-queries.js";
import type { PastRecord, PostRecord } from "./export-format.js";
import { Intake, type SourceFeed } from "./staging.js";
import { placeEntries } from "./store-entries.js";
import { placeFeeds, releaseFeeds } from "./store-feeds.js";
import type { Imported, ImportKind, TransferOptions } from "./types.js";

export const NO_ENTRIES = { added: 0, unread: 0, starred: 0, existing: 0, marked: 0, skipped: 0 } as const;

/** A query of an export, with the ids that its feeds have here. `lost` is a number that named none of them. */
function forThisDatabase(query: string, { feeds }: Intake, ids: Map<number, number>) {
  let lost: string | undefined;
  const here = withNames(query, "feed", (value) => {
    if (!/^\d+$/.test(value)) return undefined;
    const id = ids.get(Number(value));
    const named = ({ record }: SourceFeed) => record && namesFeed(value, { ...record, title: nameOf(record) });
    if (id === undefined && ![...feeds.values()].some(named)) lost = value;
    return id?.toString();
  });
  return { query: here, lost };
}

async function placeQueries(context: Context, intake: Intake, ids: Map<number, number>): Promise<void> {
  const { queries, skipped } = intake;
  const had = await saved.list(context);
  for (const given of queries) {
    const { query, lost } = forThisDatabase(given.query, intake, ids);
    const name = given.name === given.query ? query : given.name;
    // Here that id may be another feed's.
    const action = lost ? null : given.action;
    if (had.some((own) => own.query === query && (own.name === name || own.action === action))) continue;
    if (action !== given.action)
      skipped.push({
        title: name,
        reason: `This rule names feed ${lost}, which is not in the export, so it is now a saved search.`,
      });
    try {
      await saved.add(context, { name, query, action });
    } catch (error) {
      if (!(error instanceof GodwitError) || isDatabaseTrouble(error)) throw error;
      skipped.push({ title: name, reason: error.message });
    }
  }
}

/** Each whole or not at all, and only where its name is free: a post that was deleted since must not come back. */
async function placePublications(
  { store, userId, now }: Context,
  { publications, spool, skipped }: Intake,
): Promise<void> {
  for (const { type, id: formerId, ...publication } of publications) {
    const there = await store.write([userId], async (session) => {
      const made = await insertPublication(session, { ...publication, userId });
      if (!made) return publicationNamed(session, publication.name);
      await schedulePings(session, fromRow(made), now());
      for (const page of spool.kept<PostRecord>(`posts ${formerId}`)) {
        const posts = page.flatMap(({ type, ...post }) => {
          const entryId = post.entryId === null ? null : spool.storedAs(`${post.entryId}`);
          return entryId === null && post.entryId !== null ? [] : { ...post, publicationId: made.id, entryId };
        });
        await restorePosts(session, posts);
      }
      return made;
    });
    const title = publication.name;
    if (there?.userId !== userId || there.permanentId !== publication.permanentId) {
      skipped.push({ title, reason: "Another published feed has or had that name here." });
    } else if (there.changedAt < publication.changedAt) {
      skipped.push({ title, reason: "You publish that feed here already, so its later changes are not taken over." });
    }
  }
}

/** Reads the whole source, and only then stores it. Each step finds what an earlier run has done, and leaves it. */
export async function runImport(
  context: Context,
  read: (intake: Intake) => Promise<ImportKind>,
  options: TransferOptions,
): Promise<Imported> {
  const intake = new Intake(context.now());
  try {
    const kind = await read(intake);
    const { targets, ids, notices, added, existing } = await placeFeeds(context, intake);
    const entries = { ...NO_ENTRIES };
    await placeEntries({ context, intake, targets, notices, counts: entries }, options);
    for (const past of [...intake.spool.kept<PastRecord>(`past ${NO_FEED}`)].flat())
      await context.store.write([context.userId], (session) =>
        restorePast(session, context.userId, NO_FEED, { ...past, history: [] }),
      );
    await placeQueries(context, intake, ids);
    await placePublications(context, intake);
    await releaseFeeds(context, [...targets.values()]);
    return { kind, added, existing, skipped: intake.report(), warnings: [], entries };
  } finally {
    intake.spool.close();
  }
}
