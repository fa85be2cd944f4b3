import dns from "node:dns";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { connectFailure, Failure } from "./failure.js";
import type { HttpOptions } from "./types.js";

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

/** A URL's host as sockets and resolvers take it: an IPv6 address has no brackets. */
export const hostOf = ({ hostname }: URL): string => (hostname.startsWith("[") ? hostname.slice(1, -1) : hostname);

const resolveBySystem = (hostname: string): Promise<string[]> =>
  new Promise((resolve, reject) => {
    dns.lookup(hostname, { all: true }, (error, found) =>
      error ? reject(error) : resolve(found.map(({ address }) => address)),
    );
  });

/** Decides which addresses a request may reach. */
export class Guard {
  readonly #resolve: (hostname: string) => Promise<string[]>;
  readonly #isPrivate: (address: string) => boolean;

  constructor(options: HttpOptions) {
    this.#resolve = options.resolve ?? resolveBySystem;
    this.#isPrivate = options.isPrivateAddress ?? isPrivateAddress;
  }

  isPrivate(address: string): boolean {
    return this.#isPrivate(unwrap(address));
  }

  /** Every address of a URL's host: at least one. */
  async resolve(url: URL): Promise<string[]> {
    const host = hostOf(url);
    // The URL parser has already turned 0x7f.1, 2130706433 and the like into four decimal numbers.
    if (isIP(host)) return [host];
    try {
      const addresses = (await this.#resolve(host)).filter((address) => isIP(address));
      if (addresses.length > 0) return addresses;
    } catch (error) {
      throw connectFailure(error, host);
    }
    throw connectFailure({ code: "ENOTFOUND" }, host);
  }

  /** The only addresses that a socket to this URL may be given. */
  async permitted(url: URL, allowPrivate: boolean): Promise<string[]> {
    const addresses = (await this.resolve(url)).filter((address) => allowPrivate || !this.isPrivate(address));
    if (addresses.length === 0) throw refusal(url);
    return addresses;
  }

  /** Checks a URL that a proxy will connect to, at any of its addresses, and tells whether all of them are private. */
  async checkForProxy(url: URL, allowPrivate: boolean): Promise<boolean> {
    // Some networks leave all resolving to the proxy. Only a request that may go anywhere can do without the check.
    const addresses = await this.resolve(url).catch((error) => (allowPrivate ? [] : Promise.reject(error)));
    const hidden = addresses.filter((address) => this.isPrivate(address));
    if (hidden.length > 0 && !allowPrivate) throw refusal(url);
    return hidden.length > 0 && hidden.length === addresses.length;
  }
}

const refusal = (url: URL) =>
  new Failure("private-address", `${url.hostname} is a private address, which this request may not reach`);
