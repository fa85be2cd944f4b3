import { unescape as percentDecode } from "node:querystring";
import type { Credentials } from "../credentials.js";
import { GodwitError } from "../errors.js";

export interface Address {
  /** Normalised, with no credentials and no fragment. */
  url: string;
  credentials?: Credentials;
  /** The password as typed, where percent-decoding changed it: `100%41x` may mean itself or `100Ax`. */
  rawPassword?: string;
  /** No scheme was given, so `https` is a guess and `http` is worth a try. */
  schemeGuessed: boolean;
}

const FEED_SCHEME = /^(?:web\+)?(?:feeds?|rss|itpc|pcast|podcast):(?:(?:\/\/)?(?=https?:)|\/\/)/i;
// A colon also follows a host before its port, and a user before the password.
const SCHEME = /^https?:|^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$)|[^/]*@)|^(?:mailto|xmpp|acct):/i;

/** An `http` or `https` URL without its fragment, or nothing. */
export function parseHttpUrl(text: string, base?: URL): URL | undefined {
  try {
    const url = new URL(text, base);
    if (url.href.includes("#")) url.hash = "";
    return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A URL's host as sockets and resolvers take it: an IPv6 address has no brackets. */
export const bareHostname = ({ hostname }: URL): string =>
  hostname.startsWith("[") ? hostname.slice(1, -1) : hostname;

export const portOf = (url: URL): number => Number(url.port || (url.protocol === "https:" ? 443 : 80));

/** Removes the user name and password from a URL, and returns them decoded. */
export function takeCredentials(url: URL): Credentials | undefined {
  const { username, password } = url;
  if (!username && !password) return undefined;
  url.username = "";
  url.password = "";
  return { origin: url.origin, username: percentDecode(username), password: percentDecode(password) };
}

/** Text that was meant as a URL, fit for a one-line message: short, and without anything that could be a password. */
export function showAddress(text: string): string {
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(text)?.[0] ?? "";
  const shown = text.includes("@") ? `${scheme}…${text.slice(text.lastIndexOf("@"))}` : text;
  return `"${shown.slice(0, 200).replace(/\p{Cc}/gu, " ")}"`;
}

/**
 * Whether an @ after the host may really end a password that holds / ? # or \. By the URL standard
 * `ann:2024/Secret@example.org` is a path at the host `ann`, which would be stored and shown with its secret.
 */
function mayHidePassword(authority: string, rest: string): boolean {
  const host = authority.slice(authority.lastIndexOf("@") + 1).replace(/:\d*$/, "");
  if (!authority.includes(":") || /^(?:localhost|\d+(?:\.\d+){3}|\[.*\])$/i.test(host)) return false;
  // An @ is usual in a query's value (?mail=a@b.c), and before an account's name (/@ann).
  const path = rest.replace(/^(\/[^?#]*\?[^=#]*=).*/, "$1");
  // Few user names have a dot, so after what looks like a domain only an @ that comes soon is in doubt.
  if (host.includes(".")) return /^(?!\/@|\?[^=#@]*=)\/?[^/]*@/.test(path);
  return path.replace(/\/@(?![^/?#]*(?::\d|\.\w+\/))[^/?#]*/g, "/").includes("@");
}

/** Reads an address as a user types or pastes it. Throws a `GodwitError` with the code `invalid-url`. */
export function parseAddress(typed: string): Address {
  const unwrapped = typed
    .replace(/[\u200b\u200e\u200f\u202a-\u202e]/g, "")
    .trim()
    .replace(/^[<"'“‘](.*)[>"'”’]$/s, "$1")
    .trim();
  const refuse = (why: string) => new GodwitError("invalid-url", `${showAddress(unwrapped)} ${why}`);
  if (!unwrapped) throw new GodwitError("invalid-url", "The address is empty");

  const text = unwrapped.replace(FEED_SCHEME, "").replace(/^(https?)\/\//i, "$1://");
  const schemeGuessed = !SCHEME.test(text);
  if (!schemeGuessed && !/^https?:/i.test(text)) throw refuse("is not an http or https address");
  if (/^(?:[.~\\]|\/(?!\/))/.test(text)) throw refuse("is a file's path, not a web address");
  // The URL parser would drop a line break, and so join two pasted addresses into one.
  const url = /[\n\r\t]/.test(text) ? undefined : parseHttpUrl(schemeGuessed ? `https://${text}` : text);
  const [, authority = "", rest = ""] = /^(?:https?:)?[/\\]*([^/?#\\]*)(.*)/is.exec(text) ?? [];
  if (mayHidePassword(authority, rest)) {
    throw refuse(
      "seems to hold a password with / ? # or \\ in it. Give the address alone, and the name and password in the login fields (--login). If the @ is part of the address, write it as %40",
    );
  }
  if (!url) throw refuse("is not a valid web address");
  const credentials = takeCredentials(url);
  if (schemeGuessed && credentials && !/^[^/]*:[^/]*@/.test(text))
    throw refuse("looks like an e-mail or account name, not a web address");
  const rawPassword = /^[^:]*:(.*)@/s.exec(authority)?.[1];
  const wasDecoded = credentials && rawPassword !== undefined && rawPassword !== credentials.password;
  return { url: url.href, ...(credentials && { credentials }), ...(wasDecoded && { rawPassword }), schemeGuessed };
}

/** Whether credentials may be sent to a URL: at their own origin, or up to `https` on the same host. */
export function mayReceive(credentials: Pick<Credentials, "origin">, url: string): boolean {
  const from = parseHttpUrl(credentials.origin);
  const to = parseHttpUrl(url);
  if (!from || !to) return false;
  const upgraded = from.protocol === "http:" && to.protocol === "https:" && from.hostname === to.hostname;
  return upgraded || from.origin === to.origin;
}

/** Where a feed points to, as a URL that may be asked for and stored. */
export function onwardUrl(location: string): string | undefined {
  const url = parseHttpUrl(location);
  if (url) takeCredentials(url);
  return url?.href;
}
