import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { findProgram } from "./programs.js";

const DEBIAN = "/usr/lib/postgresql";

export const findPostgres = () =>
  findProgram(["pg_ctl"], existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []);

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A cluster of its own on loopback. `durable` keeps its flushes to the disk. */
export async function startPostgres(pgCtl, { durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "godwit-pg-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(join(dirname(pgCtl), program), args, { ...user, cwd: folder, stdio: "ignore" });
  const port = await freePort();
  const flushes = durable ? "-c fsync=on" : "-c fsync=off -c full_page_writes=off";
  const options = `-p ${port} -h 127.0.0.1 -k ${folder} ${flushes}`;
  const control = (...args) => run("pg_ctl", "-D", "data", "-l", "log", "-w", "-o", options, ...args);
  run("initdb", "-D", "data", "-U", "godwit", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  control("start");
  return {
    url: `postgres://godwit@127.0.0.1:${port}/postgres`,
    restart: (mode = "immediate") => control("-m", mode, "restart"),
    stop() {
      control("-m", "immediate", "stop");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The URL of a new, empty database in the cluster at `url`. */
export async function createDatabase(url, name = `test_${randomUUID().replaceAll("-", "")}`) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return url.replace(/[^/]*$/, name);
}

/** Empties a migrated database and restarts its ids, which takes a hundredth of the time of making one. */
export async function emptyDatabase(url) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(EMPTY).finally(() => client.end());
}

const EMPTY = `do $$ declare name text; begin
  perform pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid();
  set local session_replication_role = replica;
  for name in select tablename from pg_tables where schemaname = 'public' and tablename != 'godwit_migrations' loop
    execute format('delete from %I', name);
  end loop;
  perform setval(oid, 1, false) from pg_class where relkind = 'S';
  insert into users (name, owner, "allowPrivate", "createdAt") values ('owner', 1, 1, 0);
end $$`;
