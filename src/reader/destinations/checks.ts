// Checks a destination: its name, URL, headers, token and login. No message repeats a secret.
import { randomBytes } from "node:crypto";
import { GodwitError, invalid } from "../../errors.js";
import { mayReceive, parseAddress } from "../../http/url.js";
import type { DestinationChanges, DestinationKind, NewDestination, Secrets } from "../../model/destination.js";
import { KINDS } from "../../model/destination-kinds.js";
import type { DestinationRow } from "../../store/destinations.js";
import type { Context } from "../context.js";
import { locate, settlePrivate } from "../outgoing.js";
import { changeSecrets } from "../subscriptions/access.js";
import { cleanName } from "../subscriptions/create.js";
import { isNamed } from "./queue.js";

const LONGEST = { name: 100, url: 2048, token: 4000 };
const MOST_DESTINATIONS = 100;

const newSigningSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

/** The server and the topic that an ntfy address names. */
export const splitTopic = (path: string) => /^(.*\/)([\w-]{1,64})\/?$/.exec(path)?.slice(1);

const badAddress = (message: string) => new GodwitError("invalid-url", message);

function checkedAddress(kind: DestinationKind, typed: string) {
  let address: ReturnType<typeof parseAddress>;
  try {
    address = parseAddress(typed);
  } catch {
    throw badAddress("That is not an http or https address. In a password, write / ? # as %2F %3F %23.");
  }
  if (address.url.length > LONGEST.url)
    throw badAddress(`A destination's address may have ${LONGEST.url} characters at most.`);
  if (kind === "ntfy" && !splitTopic(new URL(address.url).pathname))
    throw badAddress("An ntfy address ends in its topic: up to 64 letters, digits, - and _.");
  return address;
}

function checkedWord(what: string, typed: string): string {
  const word = typed.trim();
  if (!/^[!-~]+$/.test(word) || word.length > LONGEST.token)
    throw invalid(`The ${what} must be one word, of up to ${LONGEST.token} ASCII characters.`);
  return word;
}

/** The URL and secrets after a change. Like a feed's password, a secret does not follow the URL to another origin. */
export function changeAccess(kind: DestinationKind, changes: DestinationChanges, before: { url: string } & Secrets) {
  const { label, takes } = KINDS[kind];
  const { url: oldUrl, ...old } = before;
  const { url, credentials } =
    changes.url === undefined ? { url: oldUrl, credentials: undefined } : checkedAddress(kind, changes.url);
  const secrets: Secrets = mayReceive({ origin: oldUrl }, url) ? old : { signing: old.signing };
  const { token, client, headers } = changes;
  const login = credentials ? { name: credentials.username, password: credentials.password } : changes.login;
  const given = { token, login, client };
  const unwanted = (["token", "login", "client"] as const).find((part) => given[part] && !takes.includes(part));
  if (unwanted) throw invalid(`A ${label} destination takes no ${unwanted}.`);

  const siteHeaders = { origin: url, headers: secrets.headers ?? {} };
  const changed = changeSecrets(url, { login, headers }, { siteHeaders });
  if (headers) secrets.headers = changed.siteHeaders?.headers;
  const reserved = Object.keys(secrets.headers ?? {}).find((name) => /^(content-type|webhook-.*)$/.test(name));
  if (reserved) throw invalid(`Godwit sets the header ${reserved} itself.`);
  // Both go in the Authorization header, so the newer replaces the other.
  if (token && login) throw invalid("Give either a token or a login.");
  if (login !== undefined || token)
    secrets.login = changed.credentials
      ? { username: changed.credentials.username, password: changed.credentials.password }
      : undefined;
  // Services show a token with its scheme in their examples.
  if (token !== undefined || login)
    secrets.token = token ? checkedWord("token", token.replace(/^\s*(Bearer|Token) /i, "")) : undefined;
  if (client !== undefined)
    secrets.client = client
      ? { id: checkedWord("client's id", client.id), secret: checkedWord("client's secret", client.secret) }
      : undefined;
  if (takes.includes("client") && !secrets.client !== !secrets.login)
    throw invalid(`${label} needs both a login and an API client's id and secret.`);
  return { url, secrets };
}

/** The column `private` for an address that the user gives. Throws if the user may not reach it. */
export async function placeOf(context: Context, url: string): Promise<number | null> {
  return (await locate(context, url)) === "unknown" ? null : Number(await settlePrivate(context, url));
}

/** Checks all but the name's being free, and gives the row's values. */
export function checkedDestination(given: NewDestination, signing = newSigningSecret()) {
  const { kind = "webhook" } = given;
  if (!Object.hasOwn(KINDS, kind)) throw invalid(`A destination's kind is one of ${Object.keys(KINDS).join(", ")}.`);
  const name = cleanName(given.name);
  // A name is shown, so a URL that was given in its place must not become one.
  if (!name || name.length > LONGEST.name || name.includes("://"))
    throw invalid(`A destination needs a name of up to ${LONGEST.name} characters, which is not its address.`);
  const before = { url: "", signing: kind === "webhook" ? signing : undefined };
  const { url, secrets } = changeAccess(kind, { ...given, url: given.url ?? "" }, before);
  return { name, kind, url, secrets: JSON.stringify(secrets), onStar: Number(given.onStar === true) };
}

export function checkRoom(existing: DestinationRow[], name: string): void {
  if (existing.some((one) => isNamed(one, name)))
    throw new GodwitError("conflict", `You have a destination called “${name}” already.`);
  if (existing.length >= MOST_DESTINATIONS) throw invalid(`A user may have ${MOST_DESTINATIONS} destinations at most.`);
}
