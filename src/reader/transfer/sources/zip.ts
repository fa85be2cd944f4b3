// Reads a ZIP of OPML, Google Reader JSON or YouTube's list, such as FreshRSS's export and Google Takeout.
import { buffer } from "node:stream/consumers";
import { type Entry, openPromise } from "yauzl";
import { GodwitError, messageOf } from "../../../errors.js";
import { decodeText } from "../../../formats/decode.js";
import { checkBytes, checkCount, checkInflation, LIMITS } from "../limits.js";
import type { Intake } from "../staging.js";
import type { ImportKind } from "../types.js";
import { readGoogleReader } from "./google-reader.js";
import { readYouTube } from "./lists.js";
import { readOpml } from "./outlines.js";

/** Folders, and what macOS adds when it packs one. */
const NO_DATA = /\/$|(?:^|\/)(?:__MACOSX\/|\.)(?!\/)/;
const READABLE = /\.(?:json|opml|xml|csv)$/i;
const isJson = (name: string) => /\.json$/i.test(name);

/** One at a time, the lists of feeds first. yauzl fails where a member outgrows the size that it states. */
async function* members(path: string, size: number): AsyncGenerator<{ name: string; bytes?: Uint8Array }> {
  let zip: Awaited<ReturnType<typeof openPromise>> | undefined;
  try {
    zip = await openPromise(path, { autoClose: false });
    checkCount("files in a ZIP", zip.entryCount, LIMITS.zipMembers);
    const all: Entry[] = [];
    for await (const entry of zip.eachEntry()) if (!NO_DATA.test(entry.fileName)) all.push(entry);
    let inflated = 0;
    for (const entry of all.sort((a, b) => Number(isJson(a.fileName)) - Number(isJson(b.fileName)))) {
      const { fileName: name, uncompressedSize } = entry;
      if (!READABLE.test(name)) {
        yield { name };
        continue;
      }
      if (entry.isEncrypted())
        throw new GodwitError("unreadable-file", "The ZIP file has a password. Unpack it first.");
      inflated += uncompressedSize;
      checkBytes(name, uncompressedSize, LIMITS.document);
      checkInflation(inflated, size);
      yield { name, bytes: await buffer(await zip.openReadStreamPromise(entry)) };
    }
  } catch (cause) {
    if (cause instanceof GodwitError) throw cause;
    const why = messageOf(cause).split(/\.\s|\.$/)[0];
    throw new GodwitError("damaged-file", `The ZIP file is cut off or damaged: ${why}.`, { cause });
  } finally {
    zip?.close();
  }
}

/** Gives nothing where it holds none of those. */
export async function readZip(intake: Intake, path: string, size: number): Promise<ImportKind | undefined> {
  const kinds = new Set<ImportKind>();
  for await (const { name, bytes = new Uint8Array() } of members(path, size)) {
    const text = decodeText(bytes);
    let kind: ImportKind | undefined;
    if (isJson(name)) kind = await readGoogleReader(intake, text, name);
    else kind = /<opml/i.test(text) ? readOpml(intake, bytes) : readYouTube(intake, text);
    if (kind) kinds.add(kind);
    else intake.skipped.push({ title: name, reason: "It holds no subscriptions or entries." });
  }
  // Entries may be of feeds that the user has left, and only the list tells.
  if (kinds.has("opml")) for (const feed of intake.feeds.values()) feed.subscribe = feed.typed;
  return (["freshrss", "google-reader", "opml", "list"] as const).find((kind) => kinds.has(kind));
}
