// Makes, parses and checks tag URIs, which serve as permanent ids.
import { GodwitError } from "../../errors.js";
import { withoutLoneSurrogates } from "../characters.js";

/** The parts of a tag URI (RFC 4151): `tag:authority,date:specific#fragment`. */
export interface Tag {
  /** A domain name or an e-mail address. */
  authority: string;
  /** `YYYY`, `YYYY-MM` or `YYYY-MM-DD`: a day on which the authority was yours. */
  date: string;
  specific: string;
  fragment?: string;
}

export interface MintOptions {
  authority: string;
  /** Today, in UTC, unless given. */
  date?: Date | string;
  /** A random UUID unless given. What a URI cannot hold is percent-encoded. */
  specific?: string;
  fragment?: string;
  now?: Date;
}

const SHAPE = /^tag:([^,]*),([^:]*):([^#]*)(?:#(.*))?$/is;
const LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/i;
const DATE = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/;
const NOT_IN_PATH = /[^\w.~!$&'()*+,;=:@/?%-]|%(?![\da-f]{2})/giu;

/** The parts as written, or `undefined` if the text has not the shape of a tag. It does not judge the parts. */
export function parseTag(text: string): Tag | undefined {
  const [, authority, date = "", specific = "", fragment] = SHAPE.exec(text) ?? [];
  if (authority === undefined) return undefined;
  return fragment === undefined ? { authority, date, specific } : { authority, date, specific, fragment };
}

/** What is wrong with a tag URI, a sentence for each fault. None means that it is valid. */
export function validateTag(text: string, { now = new Date() }: { now?: Date } = {}): string[] {
  const tag = parseTag(text);
  return tag ? faultsOf(tag, now) : ["It must have the form tag:example.org,2024-05-01:name."];
}

/**
 * A new permanent id. Mint it once and store it: an id that is computed anew changes with the date.
 * @example mintTag({ authority: "example.org", date: "2024-05", specific: "post/9" }) // tag:example.org,2024-05:post/9
 */
export function mintTag(options: MintOptions): string {
  const { authority, now = new Date(), date = now, specific = crypto.randomUUID(), fragment } = options;
  const tag = {
    authority: normalAuthority(authority.trim()),
    date: typeof date === "string" ? date : (date.toJSON()?.slice(0, 10) ?? String(date)),
    specific: encode(specific),
    fragment: fragment === undefined ? undefined : encode(fragment),
  };
  const faults = faultsOf(tag, now);
  if (faults.length > 0) throw new GodwitError("invalid-tag", `Cannot make a tag URI. ${faults.join(" ")}`);
  return `tag:${tag.authority},${tag.date}:${tag.specific}${tag.fragment === undefined ? "" : `#${tag.fragment}`}`;
}

function faultsOf({ authority, date, specific, fragment = "" }: Tag, now: Date): string[] {
  const faults: string[] = [];
  if (!isAuthority(authority)) {
    faults.push(
      `The authority ${JSON.stringify(authority)} must be a full domain name, such as example.org, with no scheme, port or path, or an e-mail address.`,
    );
  }
  const [, year, month = "01", day = "01"] = DATE.exec(date) ?? [];
  const start = new Date(`${year}-${month}-${day}T00:00:00Z`);
  if (!start.toJSON()?.startsWith(`${year}-${month}-${day}`)) {
    faults.push(`The date ${JSON.stringify(date)} must be a real one, written YYYY, YYYY-MM or YYYY-MM-DD.`);
  } else if (start > now) faults.push(`The date ${date} must not be in the future.`);
  const stray = specific.match(NOT_IN_PATH) ?? fragment.match(NOT_IN_PATH);
  if (stray) faults.push(`The character ${JSON.stringify(stray[0])} must be percent-encoded.`);
  return faults;
}

function isAuthority(authority: string): boolean {
  const labels = authority.replace(/^[\w.-]+@/, "").split(".");
  return labels.length > 1 && labels.every((label) => LABEL.test(label));
}

function normalAuthority(authority: string): string {
  const at = authority.indexOf("@") + 1;
  const domain = authority.slice(at);
  // As a URL's host, a domain is put in ASCII. That would also cut a path or a port off, and hide the mistake.
  const ascii = /[/\\?#:@]/.test(domain) ? undefined : URL.parse(`http://${domain}`)?.hostname;
  return authority.slice(0, at) + (ascii ?? domain);
}

const encode = (text: string): string => withoutLoneSurrogates(text).replace(NOT_IN_PATH, encodeURIComponent);
