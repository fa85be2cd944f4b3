const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const RUNS_CODE = /^(?:javascript|vbscript|data):/i;
const LINE_BREAK = /[\t\n\r]/;
// A base is copied into every URL that is resolved against it.
const LONGEST_BASE = 2048;

/** The characters that bases may add to a document's URLs: so many times its length, and a little more. */
const GROWTH = { times: 3, least: 8 * LONGEST_BASE };

export const hasScheme = (url: string): boolean => SCHEME.test(url);

export const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url);

/** Null for anything but a whole http or https URL. */
export const parseWebUrl = (text = ""): URL | null => (/^https?:/i.test(text) ? URL.parse(text) : null);

/** Makes a URL absolute where a base is known. An absolute URL stays as written; one that runs code is dropped. */
export function resolveUrl(written: string | undefined, base: string | undefined): string | undefined {
  let url = written?.trim();
  if (!url) return undefined;
  if (LINE_BREAK.test(url)) url = url.replace(/\s+/g, (space) => (LINE_BREAK.test(space) ? "" : space));
  if (SCHEME.test(url)) return RUNS_CODE.test(url) ? undefined : url;
  if (!base) return url;
  // "www.example.org/post" is a host that lacks its scheme, not a folder.
  return URL.parse(/^www\.[\w-]+\.\w/i.test(url) ? `//${url}` : url, base)?.href ?? url;
}

/** A document's address as a base. Its password must not spread to the links in the document. */
export function baseFrom(address: string | undefined): string | undefined {
  if (!address || address.length > LONGEST_BASE) return undefined;
  if (!address.includes("@")) return SCHEME.test(address) ? address : undefined;
  const url = URL.parse(address);
  if (!url) return undefined;
  url.username = "";
  url.password = "";
  return url.href;
}

/**
 * Resolves the URLs of one document. A long base in many short URLs would multiply its size, so what bases add is
 * counted, and past a budget URLs stay as they are written.
 */
export class Resolver {
  private left: number;

  constructor(
    documentLength: number,
    private readonly onSpent?: () => void,
  ) {
    this.left = GROWTH.least + GROWTH.times * documentLength;
  }

  resolve(written: string | undefined, base: string | undefined): string | undefined {
    if (!written || !base || SCHEME.test(written)) return resolveUrl(written, base);
    const url = resolveUrl(written, this.allow(base, 0));
    // Reading a base takes time even where little of it is kept.
    if (url) this.left -= Math.max(url.length - written.length, base.length / 16);
    return url;
  }

  /** A base for one more use that costs so many characters, or undefined once the budget is spent. */
  allow(base: string | undefined, cost = base?.length ?? 0): string | undefined {
    this.left -= cost;
    if (this.left >= 0 || !base) return base;
    this.onSpent?.();
    return undefined;
  }
}
