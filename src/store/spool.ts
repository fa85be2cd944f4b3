// Holds an import's entries in a scratch database until the whole source has been read.
import Database from "better-sqlite3";
import { GodwitError } from "../errors.js";
import { inBatches } from "./chunks.js";

export interface Spooled<Head, Body> {
  row: number;
  feed: number;
  read: boolean;
  starred: boolean;
  head: Head;
  body: Body;
}

type Row = { row: number; feed: number; read: number; starred: number; head: string; body: string; html: string };

const KEEP_MARKS =
  "on conflict do update set read = max(read, excluded.read), starred = max(starred, excluded.starred)";

/**
 * A scratch database that holds what an import has read until all of it is known to be sound. It has no name on
 * the disk, so nothing is left behind when the process is killed.
 */
export class Spool<Head, Body extends { html: string }> {
  readonly #database = new Database("");
  readonly #statements = new Map<string, Database.Statement>();

  constructor() {
    this.#database.exec(`pragma journal_mode = off; pragma page_size = 16384;
      create table heads (feed integer, identity text, place integer, read integer, starred integer, head text,
        body integer, stored integer, unique (identity, feed));
      create index heads_feed on heads (feed);
      create table bodies (body text, html text);
      create table records (list text, record text);
      create index records_list on records (list);
      begin`);
  }

  #sql(text: string): Database.Statement {
    const statement = this.#statements.get(text) ?? this.#database.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }

  #write(text: string, ...values: unknown[]) {
    try {
      return this.#sql(text).run(values).lastInsertRowid;
    } catch (cause) {
      if ((cause as { code?: string }).code !== "SQLITE_FULL") throw cause;
      throw new GodwitError("database-full", "The folder for temporary files (TMPDIR) is full.", { cause });
    }
  }

  /** An entry that is added twice is kept once, with the marks of both. */
  add(identity: string, place: number, { feed, read, starred, head, body }: Omit<Spooled<Head, Body>, "row">): void {
    // The HTML stays out of the JSON, where it would take a tenth of an import's time.
    const bodyRow = this.#write("insert into bodies values (?, ?)", JSON.stringify({ ...body, html: "" }), body.html);
    const values = [feed, identity, place, Number(read), Number(starred), JSON.stringify(head), bodyRow];
    this.#write(`insert into heads values (?, ?, ?, ?, ?, ?, ?, null) ${KEEP_MARKS}`, ...values);
  }

  /** Gives one feed's entries to another. */
  join(from: number, into: number): void {
    const moved = "select ?, identity, place, read, starred, head, body, null from heads where feed = ?";
    this.#write(`insert into heads ${moved} ${KEEP_MARKS}`, into, from);
    this.#write("delete from heads where feed = ?", from);
  }

  count(): number {
    return this.#sql("select count(*) from heads").pluck().get() as number;
  }

  heads(feed: number): (Head & { row: number; starred: boolean })[] {
    const rows = this.#sql("select rowid as row, starred, head from heads where feed = ?").all(feed) as Row[];
    return rows.map(({ row, starred, head }) => ({ ...JSON.parse(head), row, starred: starred === 1 }));
  }

  *#byPlace(): Generator<Row> {
    const order = this.#sql("select rowid from heads order by place, rowid").pluck().all() as number[];
    const one = this.#sql(`select heads.rowid as row, feed, read, starred, head, bodies.body, html
      from heads join bodies on bodies.rowid = heads.body where heads.rowid = ?`);
    for (const row of order) yield one.get(row) as Row;
  }

  /** All entries by their place, in portions that suit one transaction. */
  *batches(): Generator<Spooled<Head, Body>[]> {
    for (const batch of inBatches(this.#byPlace())) {
      yield batch.map(({ row, feed, read, starred, ...texts }) => {
        const [head, body] = [JSON.parse(texts.head), JSON.parse(texts.body)];
        body.html = texts.html;
        return { row, feed, read: read === 1, starred: starred === 1, head, body };
      });
    }
  }

  /** Notes which stored entry a row is. */
  setStored(row: number, id: number | null): void {
    this.#write("update heads set stored = ? where rowid = ?", id, row);
  }

  stored(row: number): number | null {
    return this.#sql("select stored from heads where rowid = ?").pluck().get(row) as number | null;
  }

  storedAs(identity: string): number | null {
    return (this.#sql("select stored from heads where identity = ?").pluck().get(identity) as number | null) ?? null;
  }

  /** Sets aside a record that is not an entry. */
  keep(list: string, record: unknown): void {
    this.#write("insert into records values (?, ?)", list, JSON.stringify(record));
  }

  /** Nothing may be written until the last has been taken. */
  *kept<Kept>(list: string): Generator<Kept> {
    for (const record of this.#sql("select record from records where list = ?").pluck().iterate(list))
      yield JSON.parse(`${record}`);
  }

  close(): void {
    this.#database.close();
  }
}
