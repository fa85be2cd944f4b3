import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import type { Credentials } from "../credentials.js";
import { RequestError } from "./errors.js";
import { bareHostname, parseHttpUrl, portOf, takeCredentials } from "./url.js";

export interface ProxyServer {
  url: URL;
  /** `Proxy-Authorization`, if the variable holds a password. */
  headers: Record<string, string>;
}

export const basicAuthorization = ({ username, password }: Credentials): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;

const LOOPBACK = /(?:^|\.)localhost\.?$|^127(?:\.\d+){3}$|^::1$/;

/** Whether one entry of `NO_PROXY` covers a URL: `*`, a domain or address with or without a port, or a range. */
function exempts(entry: string, url: URL): boolean {
  const host = bareHostname(url).replace(/\.$/, "");
  if (entry === "*" || entry === host) return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return `ipv${isIP(host)}` === range[0].kind() && ipaddr.parse(host).match(range);
  }
  const [, name, port] = /^\*?\.?\[?(.*?)\]?\.?(?::(\d+))?$/.exec(entry) ?? [];
  return (!port || Number(port) === portOf(url)) && (host === name || (!isIP(host) && host.endsWith(`.${name}`)));
}

/** Reads the proxy variables once, and returns which proxy serves a URL. Lower case outranks upper case, as in curl. */
export function readProxies(env: Record<string, string | undefined>): (url: URL) => ProxyServer | undefined {
  const read = (name: string) => (env[name] || env[name.toUpperCase()])?.trim();

  function parse(name: string): ProxyServer | RequestError | undefined {
    const value = read(name);
    if (!value) return undefined;
    const url = parseHttpUrl(value.includes("://") ? value : `http://${value}`);
    // To go direct instead would show the user's address to the hosts that the proxy is to hide it from.
    if (!url)
      return new RequestError("unreachable", `${name.toUpperCase()} must be the address of an http or https proxy`);
    const credentials = takeCredentials(url);
    return { url, headers: credentials ? { "proxy-authorization": basicAuthorization(credentials) } : {} };
  }

  const plain = parse("http_proxy") ?? parse("all_proxy");
  const secure = parse("https_proxy") ?? parse("all_proxy");
  const exemptions = (read("no_proxy") ?? "").toLowerCase().match(/[^\s,]+/g) ?? [];

  return (url) => {
    const proxy = url.protocol === "https:" ? secure : plain;
    if (!proxy || LOOPBACK.test(bareHostname(url)) || exemptions.some((entry) => exempts(entry, url))) return undefined;
    if (proxy instanceof RequestError) throw proxy;
    return proxy;
  };
}
