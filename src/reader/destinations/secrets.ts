// Checks what a destination is reached with: its URL, headers, token and login. No message repeats any of them.
import { randomBytes } from "node:crypto";
import type { Credentials } from "../../credentials.js";
import { GodwitError, invalid } from "../../errors.js";
import { mayReceive, parseAddress } from "../../http/url.js";
import { KINDS } from "../../model/destination-kinds.js";
import { changeSecrets } from "../subscriptions/access.js";
import type { DestinationChanges, DestinationKind } from "./types.js";

export interface Secrets {
  /** Signs a webhook's requests. */
  signing?: string;
  /** By their lower-case names. */
  headers?: Record<string, string>;
  token?: string;
  login?: Pick<Credentials, "username" | "password">;
  client?: { id: string; secret: string };
}

const LONGEST = { url: 2048, token: 4000 };

export const newSigningSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

/** The server and the topic that an ntfy address names. */
export const splitTopic = (path: string) => /^(.*\/)([\w-]{1,64})\/?$/.exec(path)?.slice(1);

function checkedAddress(kind: DestinationKind, typed: string) {
  let address: ReturnType<typeof parseAddress>;
  try {
    address = parseAddress(typed);
  } catch {
    throw new GodwitError(
      "invalid-url",
      "That is not an http or https address. In a password, write / ? # as %2F %3F %23.",
    );
  }
  if (address.url.length > LONGEST.url)
    throw new GodwitError("invalid-url", `A destination's address may have ${LONGEST.url} characters at most.`);
  if (kind === "ntfy" && !splitTopic(new URL(address.url).pathname))
    throw new GodwitError("invalid-url", "An ntfy address ends in its topic: up to 64 letters, digits, - and _.");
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
  for (const [part, value] of [
    ["token", token],
    ["login", login],
    ["client", client],
  ] as const) {
    if (value && !takes.includes(part)) throw invalid(`A ${label} destination takes no ${part}.`);
  }

  const changed = changeSecrets(
    url,
    { login, headers },
    { siteHeaders: { origin: url, headers: secrets.headers ?? {} } },
  );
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
