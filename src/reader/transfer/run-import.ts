// An import from start to end: reads the source, then stores its feeds, entries, rules and published feeds.

import { restorePast, restorePosts } from "../../store/import-writes.js";
import { insertPublication, publicationNamed } from "../../store/publications.js";
import { NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { schedulePings } from "../publications/pings.js";
import { freezeEnded } from "../publications/shared.js";
import { fromRow } from "../publications/stored.js";
import type { PastRecord, PostRecord } from "./export-format.js";
import { Intake } from "./staging.js";
import { placeEntries } from "./store-entries.js";
import { placeFeeds, releaseFeeds } from "./store-feeds.js";
import { placeRules } from "./store-rules.js";
import type { Imported, ImportKind, TransferOptions } from "./types.js";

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
  read: (intake: Intake) => ImportKind | Promise<ImportKind>,
  options: TransferOptions = {},
): Promise<Imported> {
  const { store, userId } = context;
  const intake = new Intake(context.now());
  try {
    const kind = await read(intake);
    await store.write([userId], (session) => freezeEnded(session, [userId], context.now()));
    const { targets, ids, notices, added, existing } = await placeFeeds(context, intake);
    const entries = { added: 0, unread: 0, starred: 0, existing: 0, marked: 0, skipped: 0 };
    await placeEntries({ context, intake, targets, notices, counts: entries }, options);
    for (const past of [...intake.spool.kept<PastRecord>(`past ${NO_FEED}`)].flat())
      await store.write([userId], (session) => restorePast(session, userId, NO_FEED, { ...past, history: [] }));
    await placeRules(context, intake, ids);
    await placePublications(context, intake);
    if (!intake.isOnlyFeeds()) await releaseFeeds(context, [...targets.values()]);
    return { kind, added, existing, skipped: intake.report(), warnings: intake.warnings, notes: intake.notes, entries };
  } finally {
    intake.spool.close();
  }
}
