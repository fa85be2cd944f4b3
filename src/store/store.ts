import type { Expression, InferResult, Insertable, Kysely, SelectQueryBuilder, SqlBool } from "kysely";
import type { Query } from "../query/parse.js";
import type { Schema } from "./schema.js";

export type Db = Kysely<Schema>;

/** A connection, or a transaction on one, with its engine's own parts. Every query function takes one. */
export interface Session {
  db: Db;
  dialect: Dialect;
}

/** As a session it only reads. */
export interface Store extends Session {
  /**
   * Runs `work` in one transaction; every write goes through here. Writes for one user run one after another, so
   * that the user's entry ids commit in rising order. Never nest it, and parse no document and make no request inside.
   */
  write<Result>(userIds: number[], work: (session: Session) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export type TextTerm = Extract<Query[number][number], { kind: "text" }>;

/** The columns of an entry that the search index is made from. */
export type Searchable = Pick<Schema["entries"], "title" | "author"> &
  Pick<Schema["bodies"], "details" | "html"> & { id: number; articleText?: string | null };

export type Places = SelectQueryBuilder<Schema, "entries", { id: number; placedAt: number; datedAt: number }>;

export interface InsertOptions {
  onConflict?: string;
  ids?: boolean;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Dialect {
  name: "sqlite" | "postgres";
  /** Column types for migrations. `keyed` follows a table whose primary key is not one integer. */
  types: { id: string; integer: string; keyed: string };
  /** Statements that make the table `search`. */
  searchSchema: string[];
  /** `column` is one of `values`, as one statement whatever their number. */
  oneOf(column: string, values: readonly (string | number)[]): Expression<SqlBool>;
  /** Inserts rows that all have the same columns, by the engine's quickest way. `onConflict` is SQL; `ids` asks for theirs. */
  insert<Table extends keyof Schema>(
    db: Db,
    table: Table,
    rows: Insertable<Schema[Table]>[],
    options?: InsertOptions,
  ): Promise<{ id: number }[]>;
  /** Folds entries' text and adds it to the table `search`. */
  index(db: Db, entries: Searchable[]): Promise<void>;
  /** The column of `search` that holds the entry's id. */
  searchId: string;
  /** A row of `search` holds a term of each of the groups, and none of `excluded`. */
  matches(groups: TextTerm[][], excluded: TextTerm[]): Expression<SqlBool>;
  /** The first rows of a search by id, beyond `from`, where the engine does not find them quickly by itself. */
  searchInOrder?(
    db: Db,
    query: Places,
    descending: boolean,
    limit: number,
    from?: number,
  ): Promise<InferResult<Places>>;
  /** Keeps other processes from claiming feeds until the transaction ends, where writing does not do so already. */
  lockClaims?(db: Db): Promise<unknown>;
  /** Ends a select of work that no other process may take as well. */
  skipLocked: Expression<unknown>;
}
