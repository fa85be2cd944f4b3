import { GodwitError } from "../../errors.js";
import { restorePosts, restorePublication } from "../../store/import-writes.js";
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
      if (!(error instanceof GodwitError) || error.code.startsWith("database-")) throw error;
      skipped.push({ title: name, reason: error.message });
    }
  }
}

async function placePublications({ store, userId }: Context, { publications, spool, skipped }: Intake): Promise<void> {
  for (const { type, id: formerId, ...publication } of publications) {
    const id = await store.write([userId], (session) => restorePublication(session, { ...publication, userId }));
    if (!id) {
      skipped.push({ title: publication.name, reason: "Another published feed has or had that name here." });
      continue;
    }
    for (const page of spool.kept<PostRecord>(`posts ${formerId}`)) {
      const posts = page.map(({ type, publicationId, entryId, ...post }) => ({
        ...post,
        entryId: entryId === null ? null : spool.storedAs(`${entryId}`),
      }));
      await store.write([userId], (session) => restorePosts(session, id, posts));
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
