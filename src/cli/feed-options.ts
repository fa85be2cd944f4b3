// The options that `add` and `edit` share: a feed's login and request headers.

import { invalid } from "../errors.js";
import type { FeedAccess } from "../reader/types.js";
import { repeated } from "./arguments.js";
import type { Command } from "./command.js";
import { readPassword, required } from "./password.js";

export interface AccessOptions {
  header?: string[];
  userAgent?: string;
  login?: string | false;
}

export const withAccessOptions = (command: Command): Command =>
  command
    .option("--login <name>", "a user name for the feed; its password comes from a prompt or standard input")
    .option("--no-login", "remove its login")
    .option("--header <line>", 'a request header, as "Name: value"; may be repeated; "Name:" removes it', repeated)
    .option("--user-agent <text>", 'short for --header "User-Agent: text"');

export async function readAccess({ header = [], userAgent, login }: AccessOptions): Promise<FeedAccess> {
  const lines = userAgent === undefined ? header : [...header, `User-Agent: ${userAgent}`];
  if (lines.some((line) => !line.includes(":")))
    throw invalid('Write a header as "Name: value", or as "Name:" to remove it.');
  const headers = Object.fromEntries(
    lines.map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1)]),
  );
  const access = lines.length > 0 ? { headers } : {};
  if (login === undefined) return access;
  if (login === false) return { ...access, login: null };
  const password = await readPassword(`Password for ${login}: `);
  return { ...access, login: { name: login, password: required("password", password) } };
}
