// The one way out: every request that the reader makes, with a subscription's login, headers and right to private
// addresses, and never to a host that has asked for a pause.
import { describeTime, SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";
import type { HttpResponse, HttpResult, RequestOptions } from "../http/types.js";
import type { StoredSubscription } from "../store/subscriptions.js";
import { findUser } from "../store/users.js";
import type { Context } from "./context.js";
import { askedWait, hostOf } from "./host-pauses.js";
import { within } from "./time-limit.js";

/** What a request may use and reach. */
export type Access = Pick<RequestOptions, "allowPrivate" | "credentials" | "siteHeaders">;

export function accessOf({ credentials, siteHeaders, ...subscription }: StoredSubscription): Access {
  return { allowPrivate: subscription.private, credentials, siteHeaders };
}

export const ACCEPT_PAGE = { accept: "text/html, application/xhtml+xml;q=0.9, */*;q=0.1" };

export const pauseMessage = (url: string, until: number) =>
  `${hostOf(url)} has asked for a pause until ${describeTime(until)}.`;

/** Follows HTTP redirects. A failure is a value, with the code `host-paused` where a host on the way must not be asked. */
export async function request(context: Context, url: string, options: RequestOptions): Promise<HttpResult> {
  const { hosts } = context;
  async function refuse(hop: string) {
    const until = await hosts.until(hop);
    return until === undefined ? options.refuse?.(hop) : pauseMessage(hop, until);
  }
  const result = await (await context.http()).request(url, { ...options, refuse });
  if (result.kind !== "failure") hosts.heed(result.url, result);
  return result;
}

/** As `request`, with a time limit. Throws a `GodwitError` unless a server answers something else than "wait". */
export async function send(
  context: Context,
  url: string,
  options: RequestOptions,
  limit = 20 * SECOND,
): Promise<HttpResponse> {
  const result = await within(limit, [options.signal], (signal) => request(context, url, { ...options, signal }));
  if (result.kind === "failure") {
    if (result.code === "aborted" && !options.signal?.aborted)
      throw new GodwitError("timeout", "It did not answer in time.");
    throw new GodwitError(result.code, result.message.replace(/\.?$/, "."));
  }
  throwIfPaused(context, result);
  // Only a request with validators can end at a known digest.
  return result as HttpResponse;
}

/** Throws where an answer is a refusal that asks for a wait. */
export function throwIfPaused({ now }: Context, answer: Exclude<HttpResult, { kind: "failure" }>): void {
  const wait = answer.status >= 400 && askedWait(answer, now());
  if (wait) throw new GodwitError("host-paused", pauseMessage(answer.url, now() + wait));
}

/** What kind of address a URL's host has now. */
export const locate = async (context: Context, url: string) => (await context.http()).locate(url);

/** Whether an address that the user gives is a private one. Throws if it is, and the user is not allowed those. */
export async function settlePrivate(context: Context, url: string, ifUnknown = false): Promise<boolean> {
  const place = await locate(context, url);
  if (place !== "private") return place === "unknown" && ifUnknown;
  if ((await findUser(context.store, context.userId))?.allowPrivate) return true;
  throw new GodwitError("private-address", `${hostOf(url)} is a private address, which the owner has not allowed you.`);
}

/** Milliseconds between two requests for a site's pages. */
export const BETWEEN_PAGES = 250;

/** Whether a failure says nothing about the request itself, which can be made again later. */
export const mayPass = ({ code }: GodwitError) => ["host-paused", "offline", "aborted"].includes(code);

/** Whether a failure of `send` would also meet the next request to that host. */
export const blocksHost = ({ code }: GodwitError) =>
  ["host-paused", "offline", "unknown-host", "unreachable", "tls", "timeout"].includes(code);
