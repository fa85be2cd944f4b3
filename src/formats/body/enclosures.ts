// What an entry's enclosures are: pictures, audio, video or other files.
import { unescape as unescapeUrl } from "node:querystring";
import type { Enclosure, Entry, MediaContent } from "../model.js";
import { compact } from "../values.js";

/** An enclosure with what Media RSS says of it. Entries that were stored before these were kept have none of it. */
export type Described = Enclosure & Pick<MediaContent, "medium" | "width" | "description" | "group">;

/** An enclosure that is not a picture. */
export interface Attachment extends Enclosure {
  kind: "audio" | "video" | "file";
  /** Its file's name, to label a link with. */
  name: string;
}

const LONGEST_DESCRIPTION = 1500;
const ENDINGS = [
  ["picture", /\.(?:jpe?g|png|gif|webp|avif|svg|bmp)$/i],
  ["audio", /\.(?:mp3|m4[ab]|aac|og[ga]|opus|wav|flac)$/i],
  ["video", /\.(?:mp4|m4v|webm|mov|ogv)$/i],
  ["file", /\.(?:pdf|zip|epub|torrent)$/i],
] as const;

const pathOf = (url: string) => url.split(/[?#]/, 1)[0] ?? "";

export function kindOf({ url, type = "", medium }: Described): Attachment["kind"] | "picture" {
  const path = pathOf(url);
  const byName = ENDINGS.find(([, ending]) => ending.test(path))?.[0];
  // Templates give every enclosure one type, so a picture's name outranks it. An MP4 file may hold only sound.
  if (byName === "picture") return byName;
  if (/^audio\//i.test(type)) return "audio";
  if (/^video\/(?:mp4|webm|ogg|quicktime|x-m4v)/i.test(type) && byName !== "audio") return "video";
  if (byName) return byName;
  if (/^image\b/i.test(type)) return "picture";
  if (type && !/octet-stream/i.test(type)) return "file";
  return medium === "image" ? "picture" : medium === "audio" || medium === "video" ? medium : "file";
}

/** An entry's enclosures as they are stored, with all that showing them needs. */
export function describedEnclosures({ enclosures, media }: Pick<Entry, "enclosures" | "media">): Described[] {
  if (!media?.contents.length) return enclosures;
  const contents = new Map(media.contents.map((content) => [content.url, content]));
  return enclosures.map((enclosure) => {
    const { medium, width, description, group } = contents.get(enclosure.url) ?? {};
    const known = { medium: enclosure.type ? undefined : medium, ...enclosure };
    if (kindOf(known) !== "picture") return compact(known);
    const text = description ?? (contents.size === 1 ? media.description : undefined);
    return compact({ width, group, description: text?.slice(0, LONGEST_DESCRIPTION), ...known });
  });
}

function nameOf(url: string): string {
  if (/^magnet:/i.test(url)) return new URLSearchParams(url.slice(7)).get("dn") ?? "Magnet link";
  const name = pathOf(url).split("/").findLast(Boolean) ?? "";
  return unescapeUrl(name);
}

export function attachmentsOf(enclosures: Described[]): Attachment[] {
  return enclosures.flatMap((enclosure) => {
    const { url, type, length } = enclosure;
    const kind = /^magnet:/i.test(url) ? "file" : kindOf(enclosure);
    // Nothing plays Flash.
    if (kind === "picture" || !/^(?:https?:\/\/|magnet:)/i.test(url) || type?.includes("flash")) return [];
    return compact({ url, type, length, kind, name: nameOf(url) });
  });
}
