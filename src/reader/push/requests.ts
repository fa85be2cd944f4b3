// The forms that Godwit posts to hubs and clouds.

import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { shorten } from "../../lifecycle/items.js";
import { type Channel, WANTED_LEASE } from "../../lifecycle/push.js";
import type { Context } from "../context.js";
import { send } from "../outgoing.js";
import { singleLine } from "../subscriptions/create.js";

/** A hub's or a cloud's own words, fit for a one-line message. */
export const quoted = (words = "") => {
  const line = shorten(singleLine(words), 200);
  return line ? `: “${line}”` : ".";
};

/** A URL as RSS clouds spell it: a cloud's own address, or that of a reader's callback. */
export function cloudEndpoint(address: string) {
  const { protocol, hostname, port, pathname, search } = new URL(address);
  const secure = protocol === "https:";
  return {
    domain: hostname,
    port: Number(port || (secure ? 443 : 80)),
    path: pathname + search,
    registerProcedure: "",
    // Clouds and readers take port 443 for HTTPS; only some know the protocol's other name.
    protocol: secure && port ? "https-post" : "http-post",
  };
}

function formOf({ kind, asked = "subscribe", topic, secret, publicUrl, token }: Channel): Record<string, string> {
  const callback = new URL(`${publicUrl}/push/${token}`).href;
  if (kind === "websub") {
    const terms = asked === "subscribe" && { "hub.secret": secret, "hub.lease_seconds": `${WANTED_LEASE / SECOND}` };
    return { "hub.mode": asked, "hub.topic": topic, "hub.callback": callback, ...terms };
  }
  const { protocol, domain, port, path, registerProcedure } = cloudEndpoint(callback);
  return { protocol, domain, port: `${port}`, path, notifyProcedure: "", registerProcedure, url1: topic };
}

/** Posts a form to a hub or cloud. Throws a `GodwitError` unless it is accepted; gives the answer's text. */
export async function postForm(
  context: Context,
  to: { who: "hub" | "cloud"; url: string; allowPrivate: boolean },
  form: Record<string, string>,
  signal?: AbortSignal,
): Promise<string> {
  const { status, headers, body } = await send(context, to.url, {
    allowPrivate: to.allowPrivate,
    headers: { "content-type": "application/x-www-form-urlencoded", accept: "text/xml, */*;q=0.5" },
    body: new URLSearchParams(form).toString(),
    maxBytes: 64 * 1024,
    signal,
  });
  const text = new TextDecoder().decode(body);
  if (status >= 300) {
    const reason = headers["content-type"]?.startsWith("text/plain") ? text : "";
    throw new GodwitError("refused", `The ${to.who} answered ${status}${quoted(reason)}`);
  }
  // A cloud says no with a 200 too.
  if (/\bsuccess\s*=\s*["']false/i.test(text))
    throw new GodwitError("refused", `The ${to.who} refused${quoted(/\bmsg\s*=\s*(["'])(.*?)\1/s.exec(text)?.[2])}`);
  return text;
}

/** Sends the request that a channel has saved. Throws a `GodwitError` unless it is accepted. */
export async function sendRequest(context: Context, channel: Channel, signal?: AbortSignal): Promise<void> {
  const who = channel.kind === "cloud" ? "cloud" : "hub";
  const to = { who, url: channel.hub, allowPrivate: channel.private } as const;
  const text = await postForm(context, to, formOf(channel), signal);
  // A cloud's yes is its only confirmation, while a hub calls back.
  if (who === "cloud" && !/\bsuccess\s*=\s*["']true["']/i.test(text))
    throw new GodwitError("refused", "The cloud refused.");
}
