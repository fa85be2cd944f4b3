import { GodwitError, isDatabaseTrouble } from "../../errors.js";
import { restorePosts } from "../../store/import-writes.js";
import { insertPublication, publicationNamed } from "../../store/publications.js";
import type { Context } from "../context.js";
import * as saved from "../queries/saved.js";
import { Intake } from "./intake.js";
import { placeEntries } from "./place-entries.js";
import { placeFeeds, releaseFeeds } from "./place-feeds.js";
import type { PostRecord } from "./records.js";
import type { Imported, ImportKind, TransferOptions } from "./types.js";

export const NO_ENTRIES = { added: 0, unread: 0, starred: 0, existing: 0, marked: 0, skipped: 0 } as const;

async function placeQueries(context: Context, { queries, skipped }: Intake): Promise<void> {
  const had = await saved.list(context);
  for (const { name, query, action } of queries) {
    if (had.some((own) => own.query === query && (own.name === name || own.action === action))) continue;
    try {
      await saved.add(context, { name, query, action });
    } catch (error) {
      if (!(error instanceof GodwitError) || isDatabaseTrouble(error)) throw error;
      skipped.push({ title: name, reason: error.message });
    }
  }
}

/** Each whole or not at all, and only where its name is free: a post that was deleted since must not come back. */
async function placePublications({ store, userId }: Context, { publications, spool, skipped }: Intake): Promise<void> {
  for (const { type, id: formerId, ...publication } of publications) {
    const there = await store.write([userId], async (session) => {
      const made = await insertPublication(session, { ...publication, userId });
      if (!made) return publicationNamed(session, publication.name);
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
    const { targets, notices, added, existing } = await placeFeeds(context, intake);
    const entries = { ...NO_ENTRIES };
    await placeEntries({ context, intake, targets, notices, counts: entries }, options);
    await placeQueries(context, intake);
    await placePublications(context, intake);
    await releaseFeeds(context, [...targets.values()]);
    return { kind, added, existing, skipped: intake.report(), entries };
  } finally {
    intake.spool.close();
  }
}
