// A feed's login and request headers, from what the user gives. Each goes only to the origin that it was given for.
import type { Credentials, SiteHeaders } from "../../credentials.js";
import { invalid } from "../../errors.js";
import { mayReceive } from "../../http/url.js";
import type { FeedAccess } from "../types.js";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
/** With one of these a request would break, or hide new entries. */
const RESERVED =
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|range|a-im|accept-encoding|transfer-encoding|content-length|(if|proxy)-.*)$/;
const MOST = { headers: 20, characters: 16_000, login: 2000 };

interface Secrets {
  credentials?: Credentials;
  siteHeaders?: SiteHeaders;
}

/** What of these still goes to `url`. A feed that has moved to another origin has left them behind. */
export const secretsFor = (url: string, { credentials, siteHeaders }: Secrets): Secrets => ({
  credentials: credentials && mayReceive(credentials, url) ? credentials : undefined,
  siteHeaders: siteHeaders && mayReceive(siteHeaders, url) ? siteHeaders : undefined,
});

/** What to store for the origin of `url`: `null` for none, and `undefined` where `given` changes nothing. */
export function changeSecrets(url: string, { login, headers }: FeedAccess, before: Secrets = {}) {
  const { origin } = new URL(url);
  return {
    credentials: login && checkedLogin(origin, login),
    siteHeaders: headers && mergeHeaders(origin, secretsFor(url, before).siteHeaders?.headers, headers),
  };
}

function checkedLogin(origin: string, { name, password }: NonNullable<FeedAccess["login"]>): Credentials {
  if (name.includes(":") || /\p{Cc}/u.test(name + password) || name.length + password.length > MOST.login)
    throw invalid(`A login has no colon in its name, no line break, and ${MOST.login} characters at most.`);
  if (!name.trim() && !password) throw invalid("A login needs a name or a password.");
  return { origin, username: name.trim(), password };
}

// No message here repeats what was given, as a secret may have been typed in the wrong place.
function mergeHeaders(origin: string, kept: Record<string, string> = {}, given: Record<string, string | null>) {
  const headers = new Map(Object.entries(kept));
  for (const [typed, text] of Object.entries(given)) {
    const [name, value] = [typed.trim().toLowerCase(), text?.trim()];
    if (!HEADER_NAME.test(name) || name === "__proto__")
      throw invalid("A header's name has only letters, digits and dashes, as in User-Agent.");
    if (RESERVED.test(name)) throw invalid(`Godwit sets the header ${name} itself.`);
    if (value && /[^\t -~\xa0-\xff]/.test(value))
      throw invalid(`The header ${name} holds a line break or a character that HTTP cannot carry.`);
    if (value) headers.set(name, value);
    else headers.delete(name);
  }
  if (headers.size > MOST.headers || [...headers.values()].join("").length > MOST.characters)
    throw invalid(`A feed may have ${MOST.headers} headers, of ${MOST.characters} characters in all.`);
  return headers.size > 0 ? { origin, headers: Object.fromEntries([...headers].sort()) } : null;
}
