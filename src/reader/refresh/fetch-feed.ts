import { hash } from "node:crypto";
import type { Credentials } from "../../credentials.js";
import { FeedError } from "../../formats/errors.js";
import { LIMITS } from "../../http/limits.js";
import type { HttpResponse, Validators } from "../../http/types.js";
import { parseHttpUrl, takeCredentials } from "../../http/url.js";
import { MAX_HOPS } from "../../lifecycle/moves.js";
import type { Answer, Hop, Outcome, Shortcut } from "../../lifecycle/types.js";
import type { Context } from "../context.js";
import { parseOnThread } from "../polling/large.js";
import { parseToStore } from "../polling/parse.js";
import { Turn } from "../polling/turns.js";
import { pageStart, refusal, saidBy, whyNoFeed } from "./read-response.js";

export interface Question {
  url: string;
  allowPrivate: boolean;
  credentials?: Credentials;
  validators?: Validators;
  /** Of the last body, which is then not parsed again. */
  hash?: string;
  ignoreDigest?: boolean;
  /** The hops that have led here. */
  hops?: Hop[];
  signal?: AbortSignal;
  /** Taken for a body that is parsed, and then the caller's to release once that is stored. */
  turn?: Turn;
}

/** `page` is set where the address gave a web page. */
export type Asked = Answer & { page?: HttpResponse };

export const failure = (code: string, message: string): Outcome => ({ kind: "failure", code, message });

/** Where a feed points to, as a URL that may be asked for and stored. */
export function onwardUrl(location: string): string | undefined {
  const url = parseHttpUrl(location);
  if (url) takeCredentials(url);
  return url?.href;
}

/** Asks for a feed, through HTTP and XML-level redirects. Never rejects. */
export async function ask(context: Context, question: Question): Promise<Asked> {
  const turn = question.turn ?? new Turn();
  try {
    return await askInTurn(context, question, turn);
  } finally {
    if (!question.turn) turn.release();
  }
}

async function askInTurn(context: Context, question: Question, turn: Turn): Promise<Asked> {
  const http = await context.http();
  const { credentials, validators, signal } = question;
  const hops = [...(question.hops ?? [])];
  const spent = { requests: 0, bytes: 0 };
  let { url, allowPrivate } = question;
  let retried = false;
  for (;;) {
    turn.release();
    const result = await http.request(url, {
      allowPrivate,
      credentials,
      validators,
      signal,
      delta: true,
      admit: turn.takeLarge,
      maxHops: MAX_HOPS - hops.length,
    });
    for (const { to, status } of result.redirects)
      hops.push({ to, permanent: status === 301 || status === 308, by: `HTTP ${status}` });
    spent.requests += result.requests;
    spent.bytes += result.bytes;
    url = result.url;
    const offered = offeredAt(url, validators);
    const said = result.kind === "failure" ? {} : saidBy(result, context.now());
    const answer = (outcome: Outcome, page?: HttpResponse): Asked => ({
      url,
      hops,
      said,
      private: result.allowPrivate,
      offered,
      ...spent,
      ...outcome,
      page,
    });

    if (result.kind === "failure") return answer(failure(result.code, result.message.replace(/\.?$/, ".")));
    if (result.kind === "same-digest") return answer({ kind: "same-digest", received: result.wireSize });
    if (result.status === 304 && offered.includes("validators")) return answer({ kind: "not-modified" });
    if (![200, 203, 226].includes(result.status)) return answer(failure(`http-${result.status}`, refusal(result)));
    if (result.digest?.verified === false && !question.ignoreDigest) {
      said.badDigest = retried;
      retried = true;
      if (!said.badDigest) continue;
    }

    const body = {
      hash: hash("sha256", result.body, "base64").slice(0, 22),
      size: result.body.length,
      wireSize: result.wireSize,
    };
    if (body.hash === question.hash) return answer({ kind: "same-body", body });
    try {
      const source = { url, contentType: result.headers["content-type"] };
      const large = body.size > LIMITS.largeBody;
      if (!large) await turn.take(body.size);
      const feed = large ? await parseOnThread(result.body, source, signal) : parseToStore(result.body, source);
      return answer({ kind: "feed", feed, body, delta: result.status === 226 && offered.includes("validators") });
    } catch (error) {
      if (!(error instanceof FeedError)) return answer(failure("unreadable", `The feed could not be read: ${error}`));
      if (error.code !== "xml-redirect") {
        return answer(
          failure(error.code, whyNoFeed(error, result)),
          error.code === "html-page" || error.code === "not-a-feed" ? pageStart(result) : undefined,
        );
      }
      if (error.location === undefined) return answer({ kind: "ended" });
      const to = onwardUrl(error.location);
      if (!to) return answer(failure("bad-redirect", "Its XML redirect does not lead to an http or https address."));
      if (to === question.url || hops.some((hop) => hop.to === to))
        return answer(failure("bad-redirect", "Its redirects go round in a loop."));
      if (hops.length >= MAX_HOPS) return answer(failure("bad-redirect", `It redirects more than ${MAX_HOPS} times.`));
      hops.push({ to, permanent: true, by: "an XML redirect" });
      url = to;
      allowPrivate = result.allowPrivate;
    }
  }
}

function offeredAt(url: string, validators: Validators | undefined): Shortcut[] {
  const offered: Shortcut[] = [];
  if (validators?.url !== url) return offered;
  if (validators.etag || validators.lastModified) offered.push("validators");
  if (validators.digest) offered.push("digest");
  return offered;
}
