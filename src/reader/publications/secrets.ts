// A paid feed's address is its password. Nothing tells which part is the secret, so each part counts as one unless
// it is a common word of feed addresses, or an ordinary word that the address of the feed's site shows to everybody.
import { unescape as decode } from "node:querystring";
import type { Credentials } from "../../credentials.js";
import { withoutLoneSurrogates } from "../../formats/characters.js";
import { escapeHtml } from "../../formats/escape.js";

const COMMON = new Set(
  `feed feeds rss2 atom json index html aspx default latest recent full main home public private api2 true false blog blogs
  news post posts article articles entries comments category tags topic topics author user users channel video videos
  podcast podcasts audio episodes show shows releases commits search members premium content services export`.split(
    /\s+/,
  ),
);
/** Parameters whose value is a secret however it looks. */
const SECRET_NAME = /token|key(?!word)|secret|auth(?!or)|pass|pwd|\bsig|access|session|hash(?!tag)|\bcode/i;
const MASK = "…";

/** Whether text looks made by a machine, not chosen as a name. */
const isToken = (text: string): boolean =>
  /[a-z]{20}|\d{8}/i.test(text) ||
  (text.length >= 12 && /[bcdfghj-np-tv-xz]{5}/i.test(text)) ||
  /[A-Z]{8}|(?:[a-z]+[A-Z]+){3}/.test(text.slice(0, 64)) ||
  (text.length >= 8 && /\d/.test(text) && /[a-z]/i.test(text));

const plain = (text: string) => decode(decode(text.replaceAll("&amp;", "&")));
const partsOf = (text: string) => text.split(/[/?&=#;,.:@\s]+/).filter((part) => part.length > 3);
const place = ({ host, pathname }: URL) => host + pathname;

export interface Hidden {
  /** The subscription's URL, and all others that it has had or been served under. */
  urls: string[];
  credentials?: Credentials;
  /** The feed's own id. */
  id: string | null;
  siteUrl: string | null;
}

/** Keeps one subscription's address, and all that is made from it, out of what is published. */
export class Secrets {
  /** Hidden wherever they stand. */
  readonly #tokens = new Set<string>();
  /** Hidden in URLs, as whole parts. In a sentence they are only words. */
  readonly #words = new Set<string>();
  readonly #addresses: URL[];
  readonly #pattern: RegExp;

  constructor({ urls, credentials, id, siteUrl }: Hidden) {
    this.#addresses = urls.flatMap((url) => URL.parse(url) ?? []);
    const site = URL.parse(siteUrl ?? "");
    // A site's address that is the feed's own vouches for nothing.
    const sitePath = this.#addresses.some((url) => site && place(url) === place(site)) ? "" : site?.pathname;
    const ordinary = partsOf(plain(sitePath ?? "")).filter((part) => !isToken(part));
    const known = new Set([...COMMON, ...partsOf(site?.hostname ?? ""), ...ordinary.map((part) => part.toLowerCase())]);

    for (const { hostname, pathname, search, searchParams } of this.#addresses) {
      const values = [...searchParams].map(([name, value]) => value || name);
      // A short name at the very end, as in /world.xml, is the section's, which the site's own links repeat.
      const path = search
        ? pathname
        : pathname.replace(/\/(?:[a-z-]{1,11}|[a-z]{1,5}\d\d?)\.(?:xml|rss|atom|json)$/, "");
      for (const part of partsOf([plain(path), ...values].join("/"))) {
        if (known.has(part.toLowerCase())) continue;
        if (isToken(part) || /[a-z]\d|\d[a-z]/i.test(part)) this.#tokens.add(part);
        else this.#words.add(part.toLowerCase());
      }
      for (const [name, value] of searchParams) if (SECRET_NAME.test(name) && value.length > 3) this.#tokens.add(value);
      for (const label of hostname.split(".").slice(0, -2))
        if (label.length >= 16 && isToken(label)) this.#tokens.add(label);
      if (search) this.#tokens.add(hostname + pathname + search);
    }
    if (credentials) {
      const { username, password } = credentials;
      this.#tokens.add(Buffer.from(`${username}:${password}`).toString("base64").replace(/=+$/, ""));
      // Some services put the key in the name, and anything in the password.
      for (const one of [username, password]) if (one.length > 3) this.#tokens.add(one);
    }
    // An id that is a web address is most often the site's.
    if (id && id.length >= 8 && !/^https?:/i.test(id)) this.#tokens.add(id);

    const spellings = [...this.#tokens]
      .map(withoutLoneSurrogates)
      .flatMap((token) => [token, escapeHtml(token), encodeURIComponent(token)]);
    const choices = spellings.sort((a, b) => b.length - a.length).map((one) => one.replace(/[^\w]/g, "\\$&"));
    this.#pattern = new RegExp(choices.join("|") || "(?!)", "gi");
  }

  #leaks(address: string): boolean {
    const text = plain(address);
    const url = URL.parse(address.replaceAll("&amp;", "&"));
    if (url?.username || url?.password || address.search(this.#pattern) >= 0 || text.search(this.#pattern) >= 0)
      return true;
    if (partsOf(text.replace(/^\w+:\/\/[^/?#]*/, "").toLowerCase()).some((part) => this.#words.has(part))) return true;
    return this.#addresses.some((own) =>
      // A site whose feed is at /?feed=rss2 has its pages at /?p=1.
      /\/$|\.php$/.test(own.pathname)
        ? url && place(url) + url.search === place(own) + own.search
        : text
            .split(plain(place(own)))
            .slice(1)
            .some((rest) => !/^\/?[\w-]/.test(rest)),
    );
  }

  /** The URL, if it is a web address that gives nothing away. */
  url(address: string | null | undefined): string | undefined {
    const url = URL.parse(address ?? "");
    return url && /^https?:$/.test(url.protocol) && !this.#leaks(url.href) ? url.href : undefined;
  }

  /** As `url`. A paid podcast signs each file's address for its subscriber, with another secret than the feed's. */
  file(address: string): string | undefined {
    const path = plain(URL.parse(address)?.pathname ?? "").toLowerCase();
    const signed = this.#tokens.size + this.#words.size > 0 && address.includes("?");
    return signed || [...this.#words].some((word) => path.includes(word)) ? undefined : this.url(address);
  }

  text(text: string): string {
    const bare = this.#addresses.filter(({ pathname }) => !/\/$|\.php$/.test(pathname)).map(place);
    const masked = text
      .replace(/\b[a-z]{3,10}:\/\/[^\s<>"]+/gi, (url) => (this.#leaks(url.replace(/[).,;!]+$/, "")) ? MASK : url))
      .replace(this.#pattern, MASK);
    return bare.reduce((rest, address) => rest.replaceAll(address, MASK), masked);
  }

  /** For HTML that has been made safe, in which tags and attributes have one spelling. */
  html(html: string): string {
    const attribute = (whole: string, name: string, value: string) => {
      if (!/^(href|src|srcset|poster)$/.test(name)) return ` ${name}="${this.text(value)}"`;
      return value.split(name === "srcset" ? " " : "\n").some((url) => this.#leaks(url)) ? "" : whole;
    };
    return html.replace(/<[^>]*>|[^<]+/g, (part) =>
      part.startsWith("<") ? part.replace(/ ([\w-]+)="([^"]*)"/g, attribute) : this.text(part),
    );
  }
}
