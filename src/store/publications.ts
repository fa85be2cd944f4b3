import type { Insertable, Selectable, Updateable } from "kysely";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export type PublicationRow = Selectable<Schema["publications"]>;
export type PostRow = Selectable<Schema["posts"]>;

const publications = ({ db }: Session) => db.selectFrom("publications").selectAll().orderBy("id");

export const publicationNamed = (session: Session, name: string) =>
  publications(session).where("name", "=", name).executeTakeFirst();

export const publicationsOf = (session: Session, userId: number) =>
  publications(session).where("userId", "=", userId).execute();

/** These users' feeds of stars or a folder that have an end, past or planned, and are not frozen yet. */
export const endingPublications = (session: Session, userIds: number[]) =>
  publications(session)
    .where(session.dialect.oneOf("userId", userIds))
    .where("details", "like", '%"endsAt":%')
    .where("details", "not like", '%"frozen":true%')
    .where("details", "not like", '%"kind":"posts"%')
    .execute();

/** Nothing where the name is taken. */
export const insertPublication = ({ db }: Session, row: Insertable<Schema["publications"]>) =>
  db
    .insertInto("publications")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doNothing())
    .returningAll()
    .executeTakeFirst();

export const updatePublication = ({ db }: Session, id: number, change: { details: string; changedAt: number }) =>
  db.updateTable("publications").set(change).where("id", "=", id).execute();

const posts = ({ db }: Session, publicationId: number) =>
  db.selectFrom("posts").where("publicationId", "=", publicationId);

export const postWith = (session: Session, publicationId: number, key: "id" | "permanentId", value: number | string) =>
  posts(session, publicationId).selectAll().where(key, "=", value).executeTakeFirst();

export const postsBefore = (session: Session, publicationId: number, id: number, limit: number) =>
  posts(session, publicationId).selectAll().where("id", "<", id).orderBy("id", "desc").limit(limit).execute();

export async function countPosts(session: Session, publicationId: number): Promise<number> {
  const counted = posts(session, publicationId).select(({ fn }) => fn.countAll().as("count"));
  return Number((await counted.executeTakeFirstOrThrow()).count);
}

/** The posts that were last written or edited, as many as fit both limits, newest first. */
export async function lastChangedPosts(
  session: Session,
  publicationId: number,
  most: { entries: number; characters: number },
): Promise<PostRow[]> {
  const sizes = await posts(session, publicationId)
    .select(({ fn }) => ["id", fn<number>("length", ["details"]).as("size")])
    .orderBy("changedAt", "desc")
    .orderBy("id", "desc")
    .limit(most.entries)
    .execute();
  let total = 0;
  const ids = sizes.flatMap(({ id, size }) => {
    // One that could never fit must not keep out all that are older.
    if (size > most.characters) return [];
    total += size;
    return total <= most.characters ? [id] : [];
  });
  return posts(session, publicationId)
    .selectAll()
    .where(session.dialect.oneOf("id", ids))
    .orderBy("createdAt", "desc")
    .orderBy("id", "desc")
    .execute();
}

export const insertPost = ({ db }: Session, row: Insertable<Schema["posts"]>) =>
  db.insertInto("posts").values(row).returningAll().executeTakeFirstOrThrow();

export const updatePost = ({ db }: Session, id: number, change: Updateable<Schema["posts"]>) =>
  db.updateTable("posts").set(change).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

/** These posts, or without `ids` all of them. */
export async function deletePosts({ db, dialect }: Session, publicationId: number, ids?: number[]): Promise<void> {
  const all = db.deleteFrom("posts").where("publicationId", "=", publicationId);
  await (ids ? all.where(dialect.oneOf("id", ids)) : all).execute();
}
