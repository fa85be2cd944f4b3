// Tells what kind of file an import is, and hands it to the source that reads it.

import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, open, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { fileError, GodwitError, messageOf, systemReason } from "../../errors.js";
import { decodeText } from "../../formats/decode.js";
import { readForeign } from "../../store/other-readers.js";
import type { Context } from "../context.js";
import { ownMark, removeLeftovers } from "./leftovers.js";
import { checkBytes, checkInflation, LIMITS } from "./limits.js";
import { runImport } from "./run-import.js";
import { readFreshRss } from "./sources/freshrss.js";
import { readGoogleReader } from "./sources/google-reader.js";
import { readNewsboat } from "./sources/newsboat.js";
import { readOpml } from "./sources/outlines.js";
import type { Intake } from "./staging.js";
import type { Imported, ImportKind, TransferOptions } from "./types.js";

const KINDS =
  "OPML, FreshRSS's ZIP or SQLite export, Google Reader JSON, Newsboat's cache.db and urls, lists of addresses, YouTube's subscriptions.csv and its own full export, and from a running Miniflux";

function refuse(what: string): never {
  throw new GodwitError("unknown-file", `The file is ${what}. Godwit imports ${KINDS}.`);
}

/** A step of a pipeline that gives `check` the size so far. */
const counted = (check: (size: number) => void) =>
  async function* (bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) {
    let size = 0;
    for await (const piece of bytes) {
      size += piece.length;
      check(size);
      yield piece;
    }
  };

const privateFile = (path: string) => createWriteStream(path, { mode: 0o600 });

async function gunzip(path: string, size: number, into: string): Promise<string> {
  try {
    const limit = counted((bytes) => checkInflation(bytes, size));
    // Not `compose`, which stops listening once its input has ended: a cut-off file's error would end the process.
    await pipeline(createReadStream(path), createGunzip({ chunkSize: 1 << 18 }), limit, privateFile(into));
    return into;
  } catch (cause) {
    if (!String((cause as { code?: string }).code).startsWith("Z_")) throw cause;
    throw new GodwitError("damaged-file", `The file is cut off or damaged: ${messageOf(cause)}.`, { cause });
  }
}

async function startOf(path: string): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4096)).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

function readDatabase(intake: Intake, path: string, scratch: string): Promise<ImportKind> {
  return readForeign<ImportKind>(path, scratch, async (database) => {
    if (database.has("rss_feed", "rss_item")) return readNewsboat(intake, database);
    if (database.has("godwit_migrations"))
      refuse("a whole Godwit database: open it with --db, and use “export --full”");
    if (!database.has("feed", "entry", "category")) refuse("another program's SQLite database");
    return readFreshRss(intake, database);
  });
}

async function* textOf(path: string, start: Buffer): AsyncGenerator<string> {
  const decoder = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[start[0] ?? 0] ?? "utf-8");
  for await (const piece of createReadStream(path, { highWaterMark: 1 << 18 }))
    yield decoder.decode(piece, { stream: true });
}

/** Goes by the file's first bytes, as its name is often lost or wrong. */
async function readPath(intake: Intake, path: string, scratch: string): Promise<ImportKind> {
  const { size } = await stat(path);
  const start = await startOf(path);
  const magic = start.toString("latin1");
  if (magic.startsWith("SQLite format 3\0")) return readDatabase(intake, path, scratch);
  if (magic.startsWith("\x1f\x8b")) {
    const unpacked = join(scratch, "unpacked");
    if (path === unpacked) refuse("compressed twice");
    return readPath(intake, await gunzip(path, size, unpacked), scratch);
  }
  if (magic.startsWith("PK")) {
    const { readZip } = await import("./sources/zip.js");
    return (await readZip(intake, path, size)) ?? refuse("a ZIP with no feeds or entries in it");
  }
  const text = decodeText(start).trimStart();
  if (/^\{[^\n\r]{0,200}"format":\s*"godwit-export"/.test(text))
    return (await import("./sources/godwit.js")).readGodwit(intake, textOf(path, start));
  checkBytes("The file", size, LIMITS.document);
  const bytes = await readFile(path);
  if (/^[[{]/.test(text)) {
    const kind = await readGoogleReader(intake, decodeText(bytes), "The file");
    return kind ?? refuse("JSON, but no reader's list of entries");
  }
  if (text.startsWith("<") && !/^<https?:/.test(text)) return readOpml(intake, bytes);
  const { readList } = await import("./sources/lists.js");
  try {
    return readList(intake, decodeText(bytes)) ?? readOpml(intake, bytes);
  } catch (cause) {
    if (!(cause instanceof GodwitError) || cause.code !== "not-opml") throw cause;
    throw new GodwitError(cause.code, `${cause.message} Godwit imports ${KINDS}.`, { cause });
  }
}

export async function importFile(
  context: Context,
  file: string | Uint8Array | AsyncIterable<Uint8Array>,
  options: TransferOptions = {},
): Promise<Imported> {
  await removeLeftovers(tmpdir(), /^godwit-import-([\w-]+)$/);
  const scratch = await mkdtemp(join(tmpdir(), `godwit-import-${ownMark()}`));
  async function receive(bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) {
    const path = join(scratch, "received");
    await pipeline(counted((size) => checkBytes("The file", size, LIMITS.stream))(bytes), privateFile(path));
    return path;
  }
  try {
    let path: string;
    if (typeof file !== "string") path = await receive(file instanceof Uint8Array ? [file] : file);
    // A pipe can be read only once.
    else path = (await stat(file)).isFile() ? file : await receive(createReadStream(file));
    return await runImport(context, (intake) => readPath(intake, path, scratch), options);
  } catch (cause) {
    throw systemReason(cause) ? fileError("read", typeof file === "string" ? file : "the file", cause) : cause;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
