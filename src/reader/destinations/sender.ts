// The one sender: makes a delivery's requests, with its destination's headers and rights, and says why one failed.
import { STATUS_CODES } from "node:http";
import { DAY } from "../../duration.js";
import { GodwitError, isForeseen } from "../../errors.js";
import { jsonOrNone } from "../../formats/values.js";
import { retryAfter } from "../../http/headers.js";
import type { Secrets } from "../../model/destination.js";
import type { DeliveryRow, DestinationRow } from "../../store/destinations.js";
import { findUser } from "../../store/users.js";
import type { Context } from "../context.js";
import { hostOf } from "../host-pauses.js";
import { blocksHost, send } from "../outgoing.js";
import { composeMessage } from "./message.js";
import { type Call, SERVICES } from "./services.js";

export interface Failure {
  /** One line, without a secret. */
  error: string;
  /** `entry`: it can never be sent. `host`: the next delivery would fail as well. `network`: this machine is offline. */
  blame: "entry" | "answer" | "host" | "network";
  /** The time before which it must not be tried again. */
  notBefore?: number;
}

const LARGEST_ANSWER = 16 * 2 ** 20;
const MOVED = "It redirects, which Godwit does not follow. Give the address that it leads to.";
const SIGN_IN = "Check its token or login.";
const ADDRESS = "Check its address.";
const ADVICE: Record<number, string> = { 401: SIGN_IN, 403: SIGN_IN, 404: ADDRESS, 405: ADDRESS, 410: ADDRESS };

/** The answer's own text is left out, as it may repeat the URL. */
function describeStatus(host: string, status: number): string {
  const advice = status < 400 ? MOVED : (ADVICE[status] ?? "");
  return `${host} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim().concat(`. ${advice}`).trim();
}

const parseObject = (body: Uint8Array): Record<string, unknown> => Object(jsonOrNone(new TextDecoder().decode(body)));

/** Makes one attempt. Gives nothing if the entry has arrived. Throws only where it was stopped, or the database is away. */
export async function deliver(
  context: Context,
  destination: DestinationRow,
  delivery: DeliveryRow,
  signal?: AbortSignal,
): Promise<Failure | undefined> {
  const secrets: Secrets = JSON.parse(destination.secrets);
  const host = hostOf(destination.url);
  // The owner may have taken the right back since.
  const allowPrivate = Boolean(
    destination.private && (await findUser(context.store, destination.userId))?.allowPrivate,
  );
  let notBefore: number | undefined;

  async function call({ url, body, headers, allow }: Call) {
    const type = typeof body === "string" ? "application/json" : "application/x-www-form-urlencoded";
    const response = await send(context, url.href, {
      ...{ allowPrivate, signal, body: body?.toString(), maxHops: 0, maxBytes: LARGEST_ANSWER },
      headers: { accept: "application/json", ...(body && { "content-type": type }), ...secrets.headers, ...headers },
    });
    const { status } = response;
    if ((status >= 200 && status < 300) || status === allow) return parseObject(response.body);
    notBefore = context.now() + Math.min(retryAfter(response.headers, context.now()) ?? 0, DAY);
    throw new GodwitError(status === 410 ? "unsendable" : "refused", describeStatus(host, status));
  }

  try {
    const target = { ...secrets, url: new URL(destination.url), now: context.now(), call };
    await SERVICES[destination.kind](await composeMessage(context, delivery), target);
    return undefined;
  } catch (error) {
    if (!isForeseen(error) || error.code === "aborted") throw error;
    const { code, message } = error;
    if (code === "unsendable") return { error: message, blame: "entry" };
    if (code === "offline") return { error: message, blame: "network" };
    if (code === "private-address" && destination.private === null)
      return { error: `${host} is a private address. Test it once to allow that.`, blame: "host" };
    if (code === "bad-redirect") return { error: `${host}: ${MOVED}`, blame: "answer" };
    if (code === "host-paused")
      return { error: message, blame: "answer", notBefore: await context.hosts.until(destination.url) };
    return { error: message, blame: blocksHost(error) ? "host" : "answer", notBefore };
  }
}
