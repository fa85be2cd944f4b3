import { createReadStream } from "node:fs";
import { Unzip, UnzipInflate } from "fflate";
import { GodwitError, messageOf } from "../../../errors.js";
import { decodeText } from "../../../formats/decode.js";
import { parseOpml } from "../../../formats/opml.js";
import { checkBytes, checkCount, checkInflation, LIMITS } from "../limits.js";
import type { Intake } from "../staging.js";
import type { ImportKind } from "../types.js";
import { readGoogleReader } from "./google-reader.js";

const DIRECTORY_END = "PK\x05\x06";
/** The directory's last record, with the longest comment. */
const TAIL = 22 + 0xffff;
/** Folders, and what macOS adds when it packs one. */
const NO_DATA = /\/$|(?:^|\/)(?:__MACOSX\/|\.)(?!\/)/;

const damaged = (why: string, cause?: unknown) => new GodwitError("damaged-file", `The ZIP file is ${why}.`, { cause });

/** One member at a time. The sizes that the file states are not believed: what comes out is counted. */
async function* members(path: string, size: number): AsyncGenerator<{ name: string; bytes: Uint8Array }> {
  const tail = await createReadStream(path, { start: Math.max(0, size - TAIL) }).toArray();
  if (!Buffer.concat(tail).includes(DIRECTORY_END)) throw damaged("cut off");
  const done: { name: string; bytes: Uint8Array }[] = [];
  let [count, inflated, unfinished] = [0, 0, 0];
  const unzip = new Unzip((member) => {
    checkCount("files in a ZIP", ++count, LIMITS.zipMembers);
    const parts: Uint8Array[] = [];
    const before = inflated;
    unfinished += 1;
    member.ondata = (error, part, final) => {
      if (error) throw error;
      inflated += part.length;
      checkBytes(member.name, inflated - before, LIMITS.document);
      checkInflation(inflated, size);
      parts.push(part);
      if (!final) return;
      unfinished -= 1;
      done.push({ name: member.name, bytes: Buffer.concat(parts.splice(0)) });
    };
    member.start();
  });
  unzip.register(UnzipInflate);
  // Small pieces, since each may grow a thousandfold before it is counted.
  for await (const piece of createReadStream(path, { highWaterMark: 16_384 })) {
    try {
      unzip.push(piece);
    } catch (cause) {
      throw cause instanceof GodwitError ? cause : damaged(`damaged or encrypted: ${messageOf(cause)}`, cause);
    }
    yield* done.splice(0);
  }
  if (unfinished > 0) throw damaged("damaged");
}

/** FreshRSS's export, or any other of OPML and Google Reader JSON. Gives nothing where it holds neither. */
export async function readZip(intake: Intake, path: string, size: number): Promise<ImportKind | undefined> {
  const kinds = new Set<ImportKind>();
  const listed = new Set<number>();
  for await (const { name, bytes } of members(path, size)) {
    if (NO_DATA.test(name)) continue;
    const text = /\.(?:json|opml|xml)$/i.test(name) ? decodeText(bytes) : "";
    let kind: ImportKind | undefined;
    if (/\.json$/i.test(name)) kind = await readGoogleReader(intake, text, name);
    else if (/<opml/i.test(text)) {
      const { outlines, skipped } = parseOpml(text);
      for (const { url, title, ...rest } of outlines) {
        listed.add(
          intake.feed(url, { ...rest, customTitle: title === url ? undefined : title, subscribe: true }).number,
        );
      }
      for (const line of skipped) intake.skipped.push(line);
      kind = "opml";
    }
    if (kind) kinds.add(kind);
    else intake.skipped.push({ title: name, reason: "It holds no subscriptions or entries." });
  }
  // FreshRSS exports its scrapers' entries too, and only the list tells them from feeds.
  if (kinds.has("opml")) for (const feed of intake.feeds.values()) feed.subscribe = listed.has(feed.number);
  return (["freshrss", "google-reader", "opml"] as const).find((kind) => kinds.has(kind));
}
