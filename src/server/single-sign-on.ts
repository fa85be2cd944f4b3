// The settings of single sign-on, from the environment.
import ipaddr from "ipaddr.js";
import { isOn } from "../environment.js";
import { invalid } from "../errors.js";
import type { OpenIdProvider } from "../reader/accounts/open-id.js";

export interface SingleSignOn {
  /** A header that names the user, and whether a socket's address is that of a proxy which may send it. */
  proxy?: { header: string; trusts(address: string): boolean };
  /** With `createUsers`, an account that is not linked gets a new user. */
  openId?: OpenIdProvider & { createUsers?: boolean };
}

type Environment = Record<string, string | undefined>;

/** The values of variables that only make sense together. Undefined if none is set. */
function together(env: Environment, ...names: string[]): string[] | undefined {
  const missing = names.filter((name) => !env[name]?.trim());
  if (missing.length === names.length) return undefined;
  if (missing.length === 0) return names.map((name) => env[name]?.trim() ?? "");
  throw invalid(`${names.find((name) => !missing.includes(name))} needs ${missing.join(" and ")} too.`);
}

function rangeOf(text: string) {
  const [address = "", bits, ...rest] = text.split("/");
  // The library would also take "10" for 0.0.0.10, and "010.0.0.1" for octal.
  if ((ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address)) && rest.length === 0) {
    const range = `${address}/${bits ?? (address.includes(":") ? 128 : 32)}`;
    if (ipaddr.isValidCIDR(range)) return ipaddr.parseCIDR(range);
  }
  throw invalid(`GODWIT_AUTH_PROXIES: "${text}" is not an IP address, or a range such as 172.16.0.0/12.`);
}

function proxyIn(env: Environment): SingleSignOn["proxy"] {
  const [header, proxies] = together(env, "GODWIT_AUTH_HEADER", "GODWIT_AUTH_PROXIES") ?? [];
  if (!header || !proxies) return undefined;
  if (!/^[\w-]+$/.test(header)) throw invalid("GODWIT_AUTH_HEADER must be a header's name, such as Remote-User.");
  const ranges = proxies
    .replace(/[\s,]+$/, "")
    .split(/[\s,]+/)
    .map(rangeOf);
  function trusts(text: string): boolean {
    // A server that listens on IPv6 sees 10.0.0.1 as ::ffff:10.0.0.1.
    const forms = ipaddr.isValid(text) ? [ipaddr.parse(text), ipaddr.process(text)] : [];
    return forms.some((form) => ranges.some((range) => form.kind() === range[0].kind() && form.match(range)));
  }
  return { header, trusts };
}

function openIdIn(env: Environment): SingleSignOn["openId"] {
  const [issuer, clientId, clientSecret] =
    together(env, "GODWIT_OIDC_ISSUER", "GODWIT_OIDC_CLIENT_ID", "GODWIT_OIDC_CLIENT_SECRET") ?? [];
  if (!issuer || !clientId || !clientSecret) return undefined;
  const url = URL.parse(issuer);
  const isLocal = url?.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (url?.protocol !== "https:" && !isLocal) {
    throw invalid("GODWIT_OIDC_ISSUER must begin with https://, unless the provider is on this machine.");
  }
  return { issuer, clientId, clientSecret, createUsers: isOn(env, "GODWIT_OIDC_CREATE_USERS") };
}

export const singleSignOnIn = (env: Environment): SingleSignOn => ({ proxy: proxyIn(env), openId: openIdIn(env) });
