import { closeSync, mkdirSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Sqlite from "better-sqlite3";
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";
import { GodwitError, messageOf } from "../errors.js";
import { inChunks } from "./chunks.js";
import { migrate, schemaVersion } from "./migrate.js";
import { rebuildAdvice } from "./native-module.js";
import { insertEach, sqliteDriver, whenUnlocked } from "./sqlite-driver.js";
import type { Db, Dialect, InsertOptions, Searchable, Session, Store, TextTerm } from "./store.js";

// Importing it instead would have Node scan its source for exports, at every start.
const Database: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");

// Folded words hold no quote, so a phrase cannot end early.
const phrase = ({ field, words, prefix }: TextTerm) =>
  `${field ? `${field} : ` : ""}"${words.join(" ")}"${prefix ? " *" : ""}`;

async function insert(db: Db, table: string, rows: object[], { onConflict }: InsertOptions = {}) {
  if (!rows[0]) return [];
  const clause = onConflict ? `on conflict ${onConflict}` : "";
  const columns = Object.keys(rows[0]);
  const statement = `insert into "${table}" ("${columns.join('", "')}") values (${columns.map(() => "?")}) ${clause}`;
  return insertEach(db, statement, rows.map(Object.values));
}

const dialect: Dialect = {
  name: "sqlite",
  types: { id: "integer primary key autoincrement", integer: "integer", keyed: "without rowid" },
  searchSchema: [
    // The first column's positions are stored without its number, so the long one goes there.
    "create virtual table search using fts5 (body, title, author, content = '', contentless_delete = 1, tokenize = 'ascii')",
    // Fewer, larger merges take a third off the cost of indexing.
    "insert into search (search, rank) values ('automerge', 16), ('crisismerge', 32), ('hashsize', 4000000)",
  ],
  searchId: "search.rowid",
  skipLocked: sql``,
  oneOf: (column, values) =>
    values.length === 1
      ? sql`${sql.ref(column)} = ${values[0]}`
      : sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`,
  insert,
  async index(db, entries) {
    if (entries.length === 0) return;
    // Here, as its Unicode tables take a command that only reads a twentieth of its time.
    const { foldEntry } = await import("./search-text.js");
    const rowOf = (entry: Searchable) => ({ rowid: entry.id, ...foldEntry(entry) });
    await inChunks(entries, (chunk) => insert(db, "search", chunk.map(rowOf)));
  },
  matches(groups, excluded) {
    const wanted = groups.map((group) => `(${group.map(phrase).join(" OR ")})`).join(" AND ");
    return sql`search match ${excluded.length > 0 ? `(${wanted}) NOT (${excluded.map(phrase).join(" OR ")})` : wanted}`;
  },
};

function connect(database: Sqlite.Database): Db {
  return new Kysely({
    dialect: {
      createDriver: () => sqliteDriver(database),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
}

function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Never opens a file that exists: closing it would drop this process's locks on it.
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

export async function openSqlite(path: string): Promise<Store> {
  const opened: Sqlite.Database[] = [];
  const open = () => {
    const database = new Database(path, { timeout: 0 });
    opened.push(database);
    database.pragma("cache_size = -4000");
    return database;
  };
  const closeAll = () => {
    for (const database of opened) database.close();
  };
  try {
    const inMemory = path === ":memory:";
    if (!inMemory) createPrivately(path);
    const writer = open();
    const writing = connect(writer);
    const tables = await whenUnlocked(() => writer.prepare("select name from sqlite_schema").pluck().all() as string[]);
    const version = await schemaVersion(writing, tables, path);
    // Large pages waste less around bodies of a few kilobytes, and those that are freed go back to the disk.
    if (tables.length === 0)
      await whenUnlocked(() => writer.exec("pragma page_size = 16384; pragma auto_vacuum = full"));
    // FULL keeps an acknowledged mark through a power cut.
    await whenUnlocked(() => writer.exec("pragma journal_mode = wal; pragma synchronous = full"));

    let last: Promise<unknown> = Promise.resolve();
    const store: Store = {
      // Reads have a connection of their own, so that they neither wait for a transaction nor see half of one.
      db: inMemory ? writing : connect(open()),
      dialect,
      write<Result>(_userIds: number[], work: (session: Session) => Promise<Result>) {
        const result = last.then(() => writing.transaction().execute((db) => work({ db, dialect })));
        last = result.catch(() => {});
        return result;
      },
      close: () => last.then(closeAll),
    };
    await migrate(store, version);
    return store;
  } catch (error) {
    closeAll();
    if (error instanceof GodwitError) throw error;
    throw (
      rebuildAdvice(error) ??
      new GodwitError("database-unavailable", `Cannot open the database ${path}: ${messageOf(error)}.`, {
        cause: error,
      })
    );
  }
}
