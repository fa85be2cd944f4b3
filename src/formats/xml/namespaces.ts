import { type Attributes, spells } from "./attributes.js";

/** The namespaces that are written, by their usual prefix. */
export const NAMESPACES = {
  atom: "http://www.w3.org/2005/Atom",
  content: "http://purl.org/rss/1.0/modules/content/",
  dc: "http://purl.org/dc/elements/1.1/",
  dcterms: "http://purl.org/dc/terms/",
  enc: "http://purl.oclc.org/net/rss_2.0/enc#",
  fh: "http://purl.org/syndication/history/1.0",
  itunes: "http://www.itunes.com/dtds/podcast-1.0.dtd",
  media: "http://search.yahoo.com/mrss/",
  podcast: "https://podcastindex.org/namespace/1.0",
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  sy: "http://purl.org/rss/1.0/modules/syndication/",
  yt: "http://www.youtube.com/xml/schemas/2015",
};

export const USUAL_PREFIXES = new Map(Object.entries(NAMESPACES).map(([prefix, uri]) => [uri, prefix]));

/** The URIs that are read besides those of `NAMESPACES`, by their usual prefix, as `looseUri` spells them. */
const OTHER_URIS: Record<string, string[]> = {
  "": [
    "",
    "purl.org/rss/1.0",
    "purl.org/net/rss1.1",
    "my.netscape.com/rdf/simple/0.9",
    "channel.netscape.com/rdf/simple/0.9",
    "backend.userland.com/rss",
    "backend.userland.com/rss2",
    "blogs.law.harvard.edu/tech/rss",
  ],
  atom: ["purl.org/atom/ns"],
  dc: ["purl.org/dc/elements/1.0"],
  itunes: ["example.com/dtds/podcast-1.0.dtd"],
  media: ["video.search.yahoo.com/mrss", "rssboard.org/media-rss"],
  podcast: ["github.com/podcastindex-org/podcast-namespace/blob/main/docs/1.0.md"],
  prism: ["prismstandard.org/namespaces/basic/2.0", "prismstandard.org/namespaces/1.2/basic"],
  redirect: ["philringnalda.com/ns/redirect"],
  xhtml: ["w3.org/1999/xhtml"],
};

/** Drops what publishers get wrong in a namespace's URI: scheme, case, last slash and line breaks. */
const looseUri = (uri: string): string => uri.toLowerCase().replace(/^\s*https?:\/\/(?:www\.)?|\s+|[/#]\s*$/g, "");

const PREFIXES = new Map(Object.entries(NAMESPACES).map(([prefix, uri]) => [looseUri(uri), prefix]));
for (const [prefix, uris] of Object.entries(OTHER_URIS)) for (const uri of uris) PREFIXES.set(uri, prefix);

/** An element's name, with its prefix resolved. */
export interface Name {
  written: string;
  /** The usual prefix of its namespace: "" for the format's own, "?" for one that is not read. */
  prefix: string;
  /** The usual prefix and the local name, in lower case: `pubdate`, `dc:creator`. */
  key: string;
  /** Undefined where no namespace is declared. */
  uri: string | undefined;
}

/** A copy that does not keep the document in memory, and that compares by identity. */
const intern = (text: string): string => Object.keys({ [text]: 0 })[0] ?? text;

// Feeds use the same few names again and again, so scopes and their names are kept from one document to the next.
const MOST_KEPT = 200_000;
let keptCharacters = 0;
let outermost: Scope | undefined;

/** The namespaces in force at a place in a document. */
export class Scope {
  private readonly names = new Map<number, Name>();
  private readonly inner = new Map<string, Scope>();

  private constructor(
    /** The URI of the format's own elements. */
    private readonly own?: string,
    private readonly declarations?: Map<string, string>,
    private readonly parent?: Scope,
  ) {}

  /** The scope around a root element. */
  static outermost(): Scope {
    if (!outermost || keptCharacters > MOST_KEPT) {
      outermost = new Scope();
      keptCharacters = 0;
    }
    return outermost;
  }

  /** The scope inside an element. */
  within(attributes: Attributes | undefined): Scope {
    if (!attributes?.names.some(isDeclaration)) return this;
    const { names, values } = attributes;
    let key = "";
    for (const [index, name] of names.entries()) if (isDeclaration(name)) key += `${name}\0${values[index]}\0`;
    return this.derive(key, () => {
      const pairs = names.flatMap((name, index) => (isDeclaration(name) ? [[name, values[index] ?? ""] as const] : []));
      const declarations = new Map(pairs.map(([name, uri]) => [intern(name.slice(6).toLowerCase()), intern(uri)]));
      return new Scope(this.own, declarations, this);
    });
  }

  /** The same scope, in which this namespace is the format's own. */
  owning(uri: string | undefined): Scope {
    return !uri || uri === this.own ? this : this.derive(uri, () => new Scope(uri, undefined, this));
  }

  private derive(key: string, create: () => Scope): Scope {
    let scope = this.inner.get(key);
    if (!scope) {
      scope = create();
      this.inner.set(intern(key), scope);
      keptCharacters += key.length;
    }
    return scope;
  }

  /**
   * The name that stands in `text` from `start` to `end`. It is looked up without making a string of it, which with
   * src/scan.ts makes `parseFeed` 10 to 20% faster.
   */
  resolve(text: string, start: number, end: number): Name {
    // Its length and three of its letters tell apart all but a few names, and those only replace each other.
    const letter = (at: number) => text.charCodeAt(at) & 127;
    const hash = (end - start) | (letter(start) << 9) | (letter((start + end) >> 1) << 16) | (letter(end - 1) << 23);
    const known = this.names.get(hash);
    if (known?.written.length === end - start && text.startsWith(known.written, start)) return known;

    const written = intern(text.slice(start, end));
    const lower = written.toLowerCase();
    const colon = lower.indexOf(":");
    const given = colon < 0 ? "" : lower.slice(0, colon);
    const uri = this.declared(given);
    const prefix = intern(uri ? this.usualPrefix(uri) : given);
    const local = lower.slice(colon + 1);
    const name = { written, prefix, key: intern(prefix ? `${prefix}:${local}` : local), uri };
    this.names.set(hash, name);
    keptCharacters += written.length;
    return name;
  }

  private declared(prefix: string): string | undefined {
    return this.declarations?.get(prefix) ?? this.parent?.declared(prefix);
  }

  private usualPrefix(uri: string): string {
    if (uri === this.own) return "";
    const prefix = prefixOf(uri);
    return prefix === "atom" && prefixOf(this.own ?? "") === "atom" ? "" : (prefix ?? "?");
  }
}

const isDeclaration = (name: string): boolean => spells(name, 0, "xmlns");

const prefixOf = (uri: string): string | undefined => (uri.length > 500 ? undefined : PREFIXES.get(looseUri(uri)));
