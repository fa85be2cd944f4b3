// Fetches an entry's picture for the user, so that its publisher learns nothing of them.

import { hash } from "node:crypto";
import { HOUR } from "../../duration.js";
import { GodwitError, isForeseen } from "../../errors.js";
import type { RequestOptions } from "../../http/types.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { accessOf, mayPass, request, throwIfPaused } from "../outgoing.js";
import { recentValues } from "../recent.js";
import { webUrl } from "../subscriptions/list.js";

export interface Picture {
  /** Always `image/…`. SVG can hold script, so serve it sandboxed. */
  type: string;
  bytes: Uint8Array;
}

const MOST_BYTES = 15_000_000;

/** False for what says nothing about the picture or its site. */
export const isPicturesFault = (error: unknown): error is GodwitError =>
  isForeseen(error) && !mayPass(error) && error.code !== "not-found";

// File stores often call a picture `application/octet-stream`, and browsers show it all the same.
const SIGNATURES = Object.entries({
  png: /^89504e47/,
  jpeg: /^ffd8ff/,
  gif: /^47494638/,
  webp: /^52494646.{8}57454250/,
  avif: /^.{8}66747970617669/,
  "x-icon": /^00000100/,
});

function typeOf(bytes: Uint8Array, declared = ""): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString("hex");
  const known = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (known) return `image/${known}`;
  const name = /^image\/([\w.+-]+)/.exec(declared.toLowerCase())?.[1];
  // A type whose signature is missing is an error page in disguise.
  const disguised = SIGNATURES.some(([type]) => type === name) || name === "vnd.microsoft.icon";
  return name && bytes.length && !disguised ? `image/${name}` : undefined;
}

/** A subscription, with what its pictures are asked for with. Removed and merged ones count, as entries still name them. */
export async function sourceOf({ store, userId }: Context, feedId: number, signal?: AbortSignal) {
  const [source] = await subscriptionsById(store, [feedId]);
  if (source?.userId !== userId) throw new GodwitError("not-found", `There is no feed ${feedId}.`);
  // Never a path or a query, which may hold a private feed's key.
  const site = URL.parse(webUrl(source.siteUrl) ?? webUrl(source.url) ?? "");
  const rights: RequestOptions = { ...accessOf(source), referer: site ? `${site.origin}/` : undefined, signal };
  return { ...source, rights };
}

export async function requestPicture(context: Context, url: string, options: RequestOptions): Promise<Picture> {
  const headers = { accept: "image/webp,image/png,image/jpeg,image/*;q=0.8,*/*;q=0.5" };
  const result = await request(context, url, { ...options, headers });
  if (result.kind === "failure") throw new GodwitError(result.code, result.message);
  // A feed that gathers other sites' posts has pictures whose hosts refuse every site's name but their own.
  if (result.status === 403 && options.referer && !url.startsWith(options.referer))
    return requestPicture(context, url, { ...options, referer: undefined });
  throwIfPaused(context, result);
  if (result.kind !== "response" || result.status !== 200) {
    throw new GodwitError("not-an-image", `The picture's server answered ${result.status}.`);
  }
  const type = typeOf(result.body, result.headers["content-type"]);
  if (!type) throw new GodwitError("not-an-image", "That address holds no picture.");
  return { type, bytes: result.body };
}

const failures = recentValues<GodwitError>({ most: 5000, time: HOUR });

/** Gives the same failure for an hour, since every load of a list or an entry asks for its pictures again. */
async function unlessFailed(context: Context, name: string, get: () => Promise<Picture>): Promise<Picture> {
  const key = hash("sha256", name, "base64");
  const known = failures.get(context, key);
  if (known) throw known;
  return get().catch((error) => {
    if (isPicturesFault(error)) failures.set(context, key, error);
    throw error;
  });
}

export const fetchImage = (context: Context, feedId: number, url: string, signal?: AbortSignal): Promise<Picture> =>
  unlessFailed(context, `${feedId} ${url}`, async () => {
    const { rights } = await sourceOf(context, feedId, signal);
    return requestPicture(context, url, { ...rights, maxBytes: MOST_BYTES });
  });

export const fetchThumbnail = (context: Context, feedId: number, url: string, signal?: AbortSignal): Promise<Picture> =>
  unlessFailed(context, `small ${feedId} ${url}`, async () => {
    const picture = await fetchImage(context, feedId, url, signal);
    // These types are told by their first bytes, so nothing that a server calls by their names is SVG.
    if (!/^image\/(?:png|jpeg|gif|webp|avif)$/.test(picture.type)) return picture;
    return (await import("./scale.js")).scaleDown(picture);
  });
