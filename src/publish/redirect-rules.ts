// Lines for a web server's configuration, so that it answers 301 or 410 for a feed's old files.
import { createHash } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import { invalid } from "../errors.js";
import { webAddress } from "../formats/write/values.js";

export interface Redirect {
  /** The old URL. Only its path counts. */
  from: string;
  /** The new URL. Without it, the feed is gone. */
  to?: string;
}

/** For each server, the lines for all the redirects. */
export interface RedirectRules {
  /** For a `server` block. */
  nginx: string;
  /** For `.htaccess` or a virtual host. It needs `mod_alias`, or `mod_rewrite` for a new path with a `%`. */
  apache: string;
  /** For a site block of a Caddyfile. */
  caddy: string;
  /** For the file of this name on Netlify. */
  _redirects: string;
}

const percentEncode = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Without the characters that some server reads as a variable, a wildcard or the end of a string. */
function inertUrl(url: string): string {
  const { protocol, host, username, password, pathname, search } = new URL(webAddress(url, "A feed's new location"));
  if (username || password) throw invalid("A feed's new location must not hold a user name or password.");
  if (/[^\w.:[\]-]/.test(host)) throw invalid(`${JSON.stringify(host)} is not a host name.`);
  return `${protocol}//${host}${(pathname + search).replace(/[$"'`\\{}*]/g, percentEncode)}`;
}

/** The path as a regular expression that matches only it. All but plain characters are bytes in hexadecimal. */
function pattern(path: string, escaped: (character: string) => string): string {
  return `^${path.replace(/[^\w/.-]/gu, escaped).replaceAll(".", "\\.")}$`;
}

const asBytes = (character: string) => Buffer.from(character).toString("hex").replace(/../g, "\\x$&");
const asCodePoint = (character: string) => (character > "\x7f" ? character : asBytes(character));

function apacheRule(path: string, target: string | undefined): string {
  if (!target) return `RedirectMatch 410 "${path}"`;
  // RedirectMatch would encode a % in the new path again, and puts the old path in place of a bare &.
  if (/^[^?]*%/.test(target)) {
    const rule = `RewriteRule ^ "${target.replaceAll("%", "\\%")}" [R=301,NE,L]`;
    return `RewriteEngine On\nRewriteCond %{REQUEST_URI} "${path}"\n${rule}`;
  }
  return `RedirectMatch 301 "${path}" "${target.replaceAll("&", "\\&")}"`;
}

function rulesFor({ from, to }: Redirect): RedirectRules {
  const { pathname } = new URL(webAddress(from, "A feed's old address"));
  // nginx, Apache and Caddy match the decoded path.
  const path = percentDecode(pathname);
  const target = to == null ? undefined : inertUrl(to);
  if (target === inertUrl(from)) throw invalid(`${target} cannot redirect to itself.`);
  const isPlain = /^[\w/.-]+$/.test(path);
  const bytes = pattern(path, asBytes);
  const caddyAnswer = (matcher: string) => (target ? `redir ${matcher} ${target} 301` : `respond ${matcher} 410`);
  const matcher = `@feed-${createHash("sha256").update(path).digest("hex").slice(0, 8)}`;
  // In `_redirects`, a colon starts a placeholder.
  const source = pathname.replace(/[:*]/g, percentEncode);
  const destination = target?.replace(/(?<=\/\/[^/]*\/.*):/g, percentEncode);
  return {
    nginx: `location ${isPlain ? `= ${path}` : `~ "${bytes}"`} { return ${target ? `301 "${target}"` : 410}; }`,
    apache: apacheRule(bytes, target),
    caddy: isPlain
      ? caddyAnswer(path)
      : `${matcher} path_regexp \`${pattern(path, asCodePoint)}\`\n${caddyAnswer(matcher)}`,
    // Without the !, a file at the old path would win.
    _redirects: destination ? `${source} ${destination} 301!` : `${source} ${source} 410!`,
  };
}

/**
 * The lines that make a web server answer 301 for each moved file, and 410 for each that is gone.
 * @example redirectRules([{ from: "https://example.org/news.atom", to: "https://example.net/news.atom" }]).nginx
 */
export function redirectRules(redirects: readonly Redirect[]): RedirectRules {
  const all = redirects.map(rulesFor);
  const lines = (server: keyof RedirectRules) => all.map((rules) => `${rules[server]}\n`).join("");
  return { nginx: lines("nginx"), apache: lines("apache"), caddy: lines("caddy"), _redirects: lines("_redirects") };
}
