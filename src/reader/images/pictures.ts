import { GodwitError } from "../../errors.js";
import type { RequestOptions } from "../../http/types.js";
import { pictureSource } from "../../store/icons.js";
import type { Context } from "../context.js";

export interface Picture {
  /** Always `image/…`. SVG can hold script, so serve it sandboxed. */
  type: string;
  bytes: Uint8Array;
}

const MOST_BYTES = 15_000_000;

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

export async function sourceOf({ store, userId }: Context, feedId: number, signal?: AbortSignal) {
  const source = await pictureSource(store, userId, feedId);
  if (!source) throw new GodwitError("not-found", `There is no feed ${feedId}.`);
  const rights: RequestOptions = {
    allowPrivate: !!source.private,
    credentials: source.credentials ? JSON.parse(source.credentials) : undefined,
    signal,
  };
  return { ...source, rights };
}

export async function requestPicture(context: Context, url: string, options: RequestOptions): Promise<Picture> {
  const headers = { accept: "image/webp,image/png,image/jpeg,image/*;q=0.8,*/*;q=0.5" };
  const result = await (await context.http()).request(url, { ...options, headers });
  if (result.kind === "failure") throw new GodwitError(result.code, result.message);
  if (result.kind !== "response" || result.status !== 200) {
    throw new GodwitError("not-an-image", `The picture's server answered ${result.status}.`);
  }
  const type = typeOf(result.body, result.headers["content-type"]);
  if (!type) throw new GodwitError("not-an-image", "That address holds no picture.");
  return { type, bytes: result.body };
}

export async function fetchImage(
  context: Context,
  feedId: number,
  url: string,
  signal?: AbortSignal,
): Promise<Picture> {
  const { rights } = await sourceOf(context, feedId, signal);
  return requestPicture(context, url, { ...rights, maxBytes: MOST_BYTES });
}
