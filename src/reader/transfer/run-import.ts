// An import from start to end: reads the source, then stores its feeds, entries, rules and published feeds.

import { inBatches, insertRows } from "../../store/chunks.js";
import { restorePast } from "../../store/import-writes.js";
import { insertPublication, publicationNamed } from "../../store/publications.js";
import { NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { schedulePings } from "../publications/pings.js";
import { freezeEnded } from "../publications/shared.js";
import { fromRow } from "../publications/stored.js";
import type { RecordOf } from "./export-format.js";
import { Intake } from "./staging.js";
import { placeEntries } from "./store-entries.js";
import { placeFeeds, releaseFeeds } from "./store-feeds.js";
import { placeRules } from "./store-rules.js";
import type { Imported, ImportKind, TransferOptions } from "./types.js";

/** Each whole or not at all, and only where its name is free: a post that was deleted since must not come back. */
async function placePublications({ store, userId, now }: Context, { publications, spool, skipped }: Intake) {
  for (const { type, id: formerId, ...publication } of publications) {
    const there = await store.write([userId], async (session) => {
      const made = await insertPublication(session, { ...publication, userId });
      if (!made) return publicationNamed(session, publication.name);
      await schedulePings(session, fromRow(made), now());
      for (const page of inBatches(spool.kept<RecordOf<"post">>(`posts ${formerId}`))) {
        const posts = page.flatMap(({ type, ...post }) => {
          const entryId = post.entryId === null ? null : spool.storedAs(`${post.entryId}`);
          return entryId === null && post.entryId !== null ? [] : { ...post, publicationId: made.id, entryId };
        });
        // Of two posts whose entries have been merged into one, the first stands.
        await insertRows(session, "posts", posts, "do nothing");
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
    const { placed, added, existing } = await placeFeeds(context, intake);
    const entries = await placeEntries(context, intake, placed, options);
    for (const past of intake.spool.kept<RecordOf<"past">>(`past ${NO_FEED}`))
      await store.write([userId], (session) => restorePast(session, userId, NO_FEED, { ...past, history: [] }));
    await placeRules(context, intake);
    await placePublications(context, intake);
    if (!intake.isOnlyFeeds()) await releaseFeeds(context, placed);
    const { skipped, warnings, notes, blankEntries } = intake;
    if (blankEntries > 0) skipped.push({ reason: `Entries with no link, title or text: ${blankEntries}.` });
    return { kind, added, existing, skipped, warnings, notes, entries };
  } finally {
    intake.spool.close();
  }
}
