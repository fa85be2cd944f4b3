import type { Insertable, Selectable } from "kysely";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export type PublicationRow = Selectable<Schema["publications"]>;
export type PostRow = Selectable<Schema["posts"]>;
type Change = { details: string; changedAt: number };

const publications = ({ db }: Session) => db.selectFrom("publications").selectAll().orderBy("id");

export const publicationNamed = (session: Session, name: string) =>
  publications(session).where("name", "=", name).executeTakeFirst();

export const publicationsOf = (session: Session, userId: number) =>
  publications(session).where("userId", "=", userId).execute();

/** Nothing where the name is taken. */
export const insertPublication = ({ db }: Session, row: Insertable<Schema["publications"]>) =>
  db
    .insertInto("publications")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doNothing())
    .returningAll()
    .executeTakeFirst();

export async function updatePublication({ db }: Session, id: number, change: Change): Promise<void> {
  await db.updateTable("publications").set(change).where("id", "=", id).execute();
}

const posts = ({ db }: Session, publicationId: number) =>
  db.selectFrom("posts").where("publicationId", "=", publicationId);

export const postOf = (session: Session, publicationId: number, id: number) =>
  posts(session, publicationId).selectAll().where("id", "=", id).executeTakeFirst();

export const countPosts = async (session: Session, publicationId: number) =>
  (
    await posts(session, publicationId)
      .select(({ fn }) => fn.countAll<number>().as("count"))
      .executeTakeFirstOrThrow()
  ).count;

export const postsBefore = (session: Session, publicationId: number, id: number, limit: number) =>
  posts(session, publicationId).selectAll().where("id", "<", id).orderBy("id", "desc").limit(limit).execute();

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
    total += size;
    return total <= most.characters ? [id] : [];
  });
  return posts(session, publicationId)
    .selectAll()
    .where(session.dialect.oneOf("id", ids))
    .orderBy("id", "desc")
    .execute();
}

export const insertPost = ({ db }: Session, row: Insertable<Schema["posts"]>) =>
  db.insertInto("posts").values(row).returningAll().executeTakeFirstOrThrow();

export const updatePost = ({ db }: Session, id: number, change: Change) =>
  db.updateTable("posts").set(change).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

/** One post, or without `id` all of them. */
export async function deletePosts({ db }: Session, publicationId: number, id?: number): Promise<void> {
  const all = db.deleteFrom("posts").where("publicationId", "=", publicationId);
  await (id === undefined ? all : all.where("id", "=", id)).execute();
}

export type SharingTables = Record<never, never>;
