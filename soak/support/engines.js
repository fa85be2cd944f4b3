import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import pg from "pg";
import { runnerImport } from "vite";
import { scratchFolder } from "../../bench/support/measure.js";

/** The rows of one statement, on either engine, read past the product. */
export async function rowsOf(database, statement) {
  if (database.startsWith("postgres:")) {
    const client = new pg.Client(database);
    await client.connect();
    return (await client.query(statement).finally(() => client.end())).rows;
  }
  const file = new Database(database);
  try {
    return file.prepare(statement).all();
  } finally {
    file.close();
  }
}

function sqlite() {
  const folder = scratchFolder();
  return {
    name: "sqlite",
    create: async () => join(folder, `${randomUUID()}.db`),
    async drop(file) {
      for (const ending of ["", "-wal", "-shm"]) rmSync(file + ending, { force: true });
    },
  };
}

async function postgres() {
  const support = fileURLToPath(new URL("../../test/support/postgres.ts", import.meta.url));
  const { findPostgres, startPostgres, createDatabase } = (await runnerImport(support)).module;
  const program = findPostgres();
  if (!program) throw new Error("The soak needs PostgreSQL. Install it, or give --engine sqlite.");
  const cluster = await startPostgres(program);
  process.on("exit", cluster.stop);
  return {
    name: "postgres",
    cluster,
    create: () => createDatabase(cluster.url),
    drop: (url) => rowsOf(cluster.url, `drop database ${url.split("/").at(-1)} with (force)`),
  };
}

export async function openEngines(only) {
  return [...(only === "postgres" ? [] : [sqlite()]), ...(only === "sqlite" ? [] : [await postgres()])];
}
