// The titles and texts that entries have had.

import { sql } from "kysely";
import type { Version } from "../lifecycle/edits.js";
import type { Session } from "./store.js";
import { IS_TAGGED, retaggedSince } from "./tags.js";

/** Beside the first, and those that the user kept. */
const LATEST = 10;

/** 1 where the user has starred or tagged an entry, else 0. */
export const IS_KEPT = sql<number>`(case when entries.starred = 1 or ${IS_TAGGED} then 1 else 0 end)`;

/** The user has set or removed the entry's star or a tag at `time` or later. What a rule sets has the time 0. */
export const keptSince = (time: unknown) => sql<boolean>`(entries."starredAt" >= ${time} or ${retaggedSince(time)})`;

const ofEntries = ({ db, dialect }: Session, ids: number[]) =>
  db.selectFrom("versions").where(dialect.oneOf("entryId", ids)).orderBy("seenAt").orderBy("id");

/** Oldest first. Nothing for an entry that has had only one text. */
export const versionsOf = (session: Session, entryIds: number[]) => ofEntries(session, entryIds).selectAll().execute();

/** Enough to recognise them by. */
export const versionMarks = (session: Session, entryIds: number[]) =>
  ofEntries(session, entryIds).select(["entryId", "title", "bodyHash", "seenAt"]).execute();

/** Lists what the entry shows as a version, unless it has versions already. */
async function listShown({ db }: Session, entryId: number): Promise<void> {
  await sql`insert into versions ("entryId", title, url, "bodyHash", "seenAt", kept)
    select id, title, url, "bodyHash", "arrivedAt", 0 from entries
    where id = ${entryId} and not exists (select 1 from versions where "entryId" = ${entryId})`.execute(db);
}

/** To be called before an entry's title or text is replaced by `next`. */
export async function keepShownVersion(session: Session, entryId: number, next: Version, now: number): Promise<void> {
  await listShown(session, entryId);
  await sql`update versions set title = entries.title, url = entries.url, html = bodies.html, "bodyHash" = entries."bodyHash",
      kept = case when ${keptSince(sql.ref("versions.seenAt"))} then 1 else kept end
    from entries join bodies on bodies."entryId" = entries.id
    where entries.id = ${entryId} and versions."entryId" = ${entryId} and versions.html is null`.execute(session.db);
  await addVersions(session, entryId, [{ ...next, html: null, seenAt: now }]);
}

type NewVersion = Omit<Version, "html"> & { html: string | null; seenAt: number; kept?: number };

/** Adds titles and texts that the entry does not show, and drops the versions that are then too many. */
export async function addVersions(session: Session, entryId: number, versions: NewVersion[]): Promise<void> {
  const { db } = session;
  await listShown(session, entryId);
  const rows = versions.map(({ title, url, html, bodyHash, seenAt, kept = 0 }) => {
    return { entryId, title, url, html, bodyHash, seenAt, kept };
  });
  await session.dialect.insert(db, "versions", rows);
  const own = db.selectFrom("versions").select("id").where("entryId", "=", entryId);
  await db
    .deleteFrom("versions")
    .where("entryId", "=", entryId)
    .where("kept", "=", 0)
    .where("html", "is not", null)
    .where("id", "not in", own.orderBy("seenAt").orderBy("id").limit(1))
    .where("id", "not in", own.orderBy("seenAt", "desc").orderBy("id", "desc").limit(LATEST))
    .execute();
}

/** As `addVersions`, but for those that the entry has or has had. */
export async function addMissingVersions(session: Session, entryId: number, versions: NewVersion[]): Promise<void> {
  if (versions.length === 0) return;
  const wording = ({ title, bodyHash }: Pick<Version, "title" | "bodyHash">) => `${bodyHash} ${title}`;
  const had = new Set(
    [...(await versionMarks(session, [entryId])), ...(await shownVersions(session, [entryId]))].map(wording),
  );
  const missing = versions.filter((version) => !had.has(wording(version)));
  if (missing.length > 0) await addVersions(session, entryId, missing);
}

/** What these entries show, as versions. */
export const shownVersions = ({ db, dialect }: Session, entryIds: number[]) =>
  db
    .selectFrom("entries")
    .innerJoin("bodies", "bodies.entryId", "entries.id")
    .select(["entryId", "title", "url", "enclosure", "html", "bodyHash", "arrivedAt as seenAt", IS_KEPT.as("kept")])
    .where(dialect.oneOf("id", entryIds))
    .execute();
