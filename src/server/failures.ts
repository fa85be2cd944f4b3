// Turns errors into HTTP answers, and refuses bodies that are too large.
import { z } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Logger } from "pino";
import { GodwitError, isForeseen } from "../errors.js";
import { TooManyGuesses } from "./login-limit.js";

/** The body of every error. */
export const failure = z.object({ code: z.string(), message: z.string() }).meta({ id: "Failure" });
export type Failure = z.infer<typeof failure>;

const STATUSES: Record<string, ContentfulStatusCode> = {
  "invalid-argument": 400,
  "invalid-url": 400,
  unauthorized: 401,
  "setup-needed": 401,
  "wrong-password": 401,
  "wrong-token": 401,
  forbidden: 403,
  "cross-site": 403,
  "session-needed": 403,
  "not-found": 404,
  conflict: 409,
  "already-subscribed": 409,
  "body-too-large": 413,
  "too-many-guesses": 429,
  "too-many-streams": 429,
};

/** What a client is told of an error. One that was not foreseen goes to the log instead. */
export function failureOf(error: unknown, log: Logger): { status: ContentfulStatusCode; body: Failure } {
  if (error instanceof HTTPException) {
    const message = error.status === 415 ? "Send the body with Content-Type: application/json." : error.message;
    return { status: error.status, body: { code: "invalid-argument", message } };
  }
  if (isForeseen(error)) {
    // Any other code is about a feed or a file: the request itself was sound.
    return { status: STATUSES[error.code] ?? 422, body: { code: error.code, message: error.message } };
  }
  log.error({ err: error }, "failed");
  const message = "The server could not do that. Its log says why.";
  return error instanceof GodwitError
    ? { status: 503, body: { code: error.code, message } }
    : { status: 500, body: { code: "internal", message } };
}

export function answerFailure(c: Context, error: unknown, log: Logger): Response {
  const { status, body } = failureOf(error, log);
  if (error instanceof TooManyGuesses) c.header("Retry-After", String(error.seconds));
  if (status === 503) c.header("Retry-After", "5");
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  return c.json(body, status, { "Cache-Control": "no-store" });
}

/** Refuses a larger request body with 413. */
export function limitBody(megabytes: number): MiddlewareHandler {
  const maxSize = megabytes * 1_000_000;
  const refusal = () => new GodwitError("body-too-large", `The request is larger than the limit of ${megabytes} MB.`);
  const limitChunks = bodyLimit({
    maxSize,
    onError(c) {
      c.header("Connection", "close");
      throw refusal();
    },
  });
  return (c, next) => {
    // Hono's limit opens the body, and then the connection cannot serve another request after a refusal.
    if (c.req.header("transfer-encoding")) return limitChunks(c, next);
    if (Number(c.req.header("content-length")) > maxSize) throw refusal();
    return next();
  };
}
