import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { connectError, RequestError } from "./errors.js";
import { resolveName } from "./resolver.js";
import type { Timer } from "./timer.js";
import type { HttpOptions } from "./types.js";
import { bareHostname } from "./url.js";

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** The IPv4 address that an IPv4-mapped or NAT64 address leads to; any other as it is. */
function unwrap(address: string): string {
  if (!address.includes(":") || !ipaddr.IPv6.isValid(address)) return address;
  // By way of URL, since ipaddr reads the obsolete ::1.2.3.4 as mapped, which the system does not.
  const ip = ipaddr.IPv6.parse(new URL(`http://[${address.replace(/%.*/, "")}]`).hostname.slice(1, -1));
  return ip.isIPv4MappedAddress() || ip.match(NAT64) ? ip.toByteArray().slice(12).join(".") : address;
}

/** Whether an address is anything but global unicast. What is no address at all counts as private. */
export function isPrivateAddress(address: string): boolean {
  if (!isIP(address)) return true;
  const ip = ipaddr.parse(unwrap(address));
  return ip.range() !== "unicast" || (ip.kind() === "ipv6" && !ip.match(GLOBAL_IPV6));
}

const refusal = (url: URL) =>
  new RequestError("private-address", `${url.hostname} is a private address, which this request may not reach`);

export type Guard = ReturnType<typeof createGuard>;

/** Decides which addresses a request may reach. */
export function createGuard(options: HttpOptions) {
  const isPrivate = (address: string) => (options.isPrivateAddress ?? isPrivateAddress)(unwrap(address));

  /** Every address of a URL's host: at least one. */
  async function resolve(url: URL, timer?: Timer): Promise<string[]> {
    const name = bareHostname(url);
    // The URL parser has already turned 0x7f.1, 2130706433 and the like into four decimal numbers.
    if (isIP(name)) return [name];
    try {
      const addresses = (await (options.resolve?.(name) ?? resolveName(name, timer))).filter(isIP);
      if (addresses.length > 0) return addresses;
    } catch (error) {
      throw connectError(error, name);
    }
    throw connectError({ code: "ENOTFOUND" }, name);
  }

  /** The only addresses that a socket to this URL may be given. */
  async function permitted(url: URL, allowPrivate: boolean, timer: Timer): Promise<string[]> {
    const addresses = (await resolve(url, timer)).filter((address) => allowPrivate || !isPrivate(address));
    if (addresses.length === 0) throw refusal(url);
    return addresses;
  }

  /** Checks a URL that a proxy will connect to, at any of its addresses, and tells whether all of them are private. */
  async function checkForProxy(url: URL, allowPrivate: boolean, timer: Timer): Promise<boolean> {
    // Some networks leave all resolving to the proxy. Only a request that may go anywhere can do without the check.
    const addresses = await resolve(url, timer).catch((error) => (allowPrivate ? [] : Promise.reject(error)));
    if (!allowPrivate && addresses.some(isPrivate)) throw refusal(url);
    return addresses.length > 0 && addresses.every(isPrivate);
  }

  return { isPrivate, resolve, permitted, checkForProxy };
}
