import { setTimeout as sleep } from "node:timers/promises";
import type Database from "better-sqlite3";
import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from "kysely";
import { GodwitError, messageOf } from "../errors.js";
import type { Db } from "./store.js";

const LOCK_WAIT = 120_000;
const CACHE = { statements: 256, longest: 8192 };

const isBusy = (error: unknown) => (error as { code?: string }).code?.startsWith("SQLITE_BUSY");

/** Waits for another process's lock without blocking this one, as SQLite's own busy handler would. */
export async function whenUnlocked<Result>(attempt: () => Result): Promise<Result> {
  for (let start: number | undefined; ; ) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error)) throw error;
      start ??= performance.now();
      if (performance.now() - start > LOCK_WAIT) {
        throw new GodwitError("database-busy", "Another process has kept the database locked for two minutes.");
      }
      await sleep(1 + Math.random() * 4);
    }
  }
}

/** The database's own troubles, as opposed to a fault of one statement. */
function explain(error: unknown, path: string): unknown {
  const code = String((error as { code?: unknown }).code);
  if (code === "SQLITE_FULL")
    return new GodwitError("database-full", `The disk that holds ${path} is full.`, { cause: error });
  if (!/^SQLITE_(IOERR|CORRUPT|READONLY|CANTOPEN|NOTADB)/.test(code)) return error;
  return new GodwitError("database-unavailable", `Cannot use the database ${path}: ${messageOf(error)}.`, {
    cause: error,
  });
}

const shapes = new WeakMap<Database.Statement, { names: string[]; blank: Record<string, unknown> }>();

function shapeOf(statement: Database.Statement) {
  const names = statement.columns().map(({ name }) => name);
  const shape = { names, blank: Object.fromEntries(names.map((name): [string, unknown] => [name, null])) };
  shapes.set(statement, shape);
  return shape;
}

/** Rows that are copied from one blank cost half of what the library's own objects do. */
function allRows(statement: Database.Statement, parameters: readonly unknown[]): object[] {
  const rows = statement.raw().all(parameters) as unknown[][];
  const { names, blank } = shapes.get(statement) ?? shapeOf(statement);
  return rows.map((values) => {
    const row = { ...blank };
    for (let index = 0; index < names.length; index++) row[names[index] as string] = values[index];
    return row;
  });
}

type Query = CompiledQuery & { eachOf?: unknown[][] };

/** Runs an insert once for each row, which is much cheaper than preparing a long one. Gives the new rows' ids. */
export async function insertEach(db: Db, sql: string, rows: unknown[][]): Promise<{ id: number }[]> {
  const query: Query = { ...CompiledQuery.raw(sql), eachOf: rows };
  return (await db.executeQuery<{ id: number }>(query)).rows;
}

/**
 * Kysely's own driver begins deferred, which fails at once after another process's write, and prepares each
 * statement anew. The store runs one transaction at a time, so this needs no lock of its own.
 */
export function sqliteDriver(database: Database.Database): Driver {
  const statements = new Map<string, Database.Statement>();

  function prepare(sql: string): Database.Statement {
    let statement = statements.get(sql);
    if (statement) return statement;
    statement = database.prepare(sql);
    if (statements.size >= CACHE.statements) statements.clear();
    if (sql.length <= CACHE.longest) statements.set(sql, statement);
    return statement;
  }

  function execute<Row>({ sql, parameters, eachOf }: Query): QueryResult<Row> {
    const statement = prepare(sql);
    if (eachOf) return { rows: eachOf.map((row) => ({ id: statement.run(row).lastInsertRowid })) as Row[] };
    if (statement.reader) return { rows: allRows(statement, parameters) as Row[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }

  const explained = <Row>(query: Query) =>
    whenUnlocked(() => {
      try {
        return execute<Row>(query);
      } catch (error) {
        throw explain(error, database.name);
      }
    });

  const run = async (sql: string) => void (await explained(CompiledQuery.raw(sql)));
  const connection: DatabaseConnection = {
    executeQuery: explained,
    streamQuery() {
      throw new Error("The store pages by cursor, and never streams.");
    },
  };
  return {
    init: async () => {},
    acquireConnection: async () => connection,
    releaseConnection: async () => {},
    beginTransaction: () => run("begin immediate"),
    commitTransaction: () => run("commit"),
    // A full disk has rolled back already.
    rollbackTransaction: async () => (database.inTransaction ? run("rollback") : undefined),
    destroy: async () => {},
  };
}
