import { setTimeout as sleep } from "node:timers/promises";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { SECOND } from "../duration.js";
import { GodwitError, messageOf } from "../errors.js";

const PATIENCE = 30 * SECOND;
/** A machine that vanishes inside a transaction would otherwise hold its locks until TCP gives up, hours later. */
const BEGIN = "begin; set local idle_in_transaction_session_timeout = '60s'";
const STARTING_UP = "57P03";

const codeOf = (error: unknown) => String((error as { code?: unknown }).code ?? "");

function trouble(code: string, error: unknown): GodwitError {
  const message = `Cannot use the PostgreSQL database: ${messageOf(error) || codeOf(error)}.`;
  return new GodwitError(code, message, { cause: error });
}

/** Tells the database's own troubles from a fault of one statement. */
function explain(error: unknown): unknown {
  const code = codeOf(error);
  if (code === "53100") return trouble("database-full", error);
  // Deadlocks, and time limits that the server has been given.
  if (/^(40|55P03|57014)/.test(code)) return trouble("database-busy", error);
  if (code === "22021") return new GodwitError("invalid-argument", "Text must not hold a NUL character.");
  // 25006: a failover has made this server a standby.
  const lost =
    /^(08|53|57P|58|25006|25P03|E[A-Z]+$)/.test(code) || /^Connection terminated|not queryable/.test(messageOf(error));
  return lost ? trouble("database-unavailable", error) : error;
}

/** Connections whose every failure, in reads as in writes, is explained. */
export function connectPool(url: string): PostgresPool {
  const { INT8, NUMERIC } = pg.types.builtins;
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: PATIENCE,
    keepAlive: true,
    keepAliveInitialDelayMillis: PATIENCE,
    // Every bigint here is an id, a time or a count, and fits a number.
    types: { getTypeParser: (oid: number) => (oid === INT8 || oid === NUMERIC ? Number : pg.types.getTypeParser(oid)) },
  });
  // A connection that the server has ended fails its query and leaves the pool. Unheard, it would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  let waitUntil = performance.now() + PATIENCE;

  async function connect(): Promise<pg.PoolClient> {
    for (;;) {
      try {
        const client = await pool.connect();
        waitUntil = 0;
        return client;
      } catch (error) {
        // Only the first connection waits for a server that is starting. Later, a quick 503 serves users better.
        if (codeOf(error) !== STARTING_UP || performance.now() > waitUntil)
          throw trouble("database-unavailable", error);
        await sleep(SECOND / 4);
      }
    }
  }

  return {
    end: () => pool.end(),
    async connect() {
      const client = await connect();
      let broken = false;
      const query = (text: string, values: unknown[]) =>
        client.query(text === "begin" ? BEGIN : text, values).catch((cause) => {
          const error = explain(cause);
          broken ||= codeOf(error) === "database-unavailable";
          throw error;
        });
      // Kysely's type also has the form that takes a cursor, which the store never uses.
      return { query, release: () => client.release(broken) } as unknown as PostgresPoolClient;
    },
  };
}
