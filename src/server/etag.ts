import { hash } from "node:crypto";
import type { Context } from "hono";

/** Weak, as it holds for the compressed body too. */
export const etagOf = (body: string | Buffer): string => `W/"${hash("sha256", body).slice(0, 20)}"`;

export const clientHolds = (c: Context, etag: string): boolean =>
  c.req.header("if-none-match")?.includes(etag) ?? false;
