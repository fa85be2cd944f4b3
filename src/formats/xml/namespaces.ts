import type { Attributes } from "./source.js";

/** The usual prefix of each namespace that is read, with its URIs as `looseUri` spells them. */
const KNOWN: Record<string, string[]> = {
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
  at: ["purl.org/atompub/tombstones/1.0"],
  atom: ["w3.org/2005/atom", "purl.org/atom/ns"],
  content: ["purl.org/rss/1.0/modules/content"],
  dc: ["purl.org/dc/elements/1.1", "purl.org/dc/elements/1.0"],
  dcterms: ["purl.org/dc/terms"],
  enc: ["purl.oclc.org/net/rss_2.0/enc"],
  fh: ["purl.org/syndication/history/1.0"],
  itunes: ["itunes.com/dtds/podcast-1.0.dtd", "example.com/dtds/podcast-1.0.dtd"],
  media: ["search.yahoo.com/mrss", "video.search.yahoo.com/mrss", "rssboard.org/media-rss"],
  podcast: ["podcastindex.org/namespace/1.0", "github.com/podcastindex-org/podcast-namespace/blob/main/docs/1.0.md"],
  prism: ["prismstandard.org/namespaces/basic/2.0", "prismstandard.org/namespaces/1.2/basic"],
  rdf: ["w3.org/1999/02/22-rdf-syntax-ns"],
  redirect: ["philringnalda.com/ns/redirect"],
  slash: ["purl.org/rss/1.0/modules/slash"],
  sy: ["purl.org/rss/1.0/modules/syndication"],
  thr: ["purl.org/syndication/thread/1.0"],
  wfw: ["wellformedweb.org/commentapi"],
  xhtml: ["w3.org/1999/xhtml"],
  yt: ["youtube.com/xml/schemas/2015"],
};
const PREFIXES = new Map(Object.entries(KNOWN).flatMap(([prefix, uris]) => uris.map((uri) => [uri, prefix] as const)));

/** Drops what publishers get wrong in a namespace's URI: scheme, case, last slash and line breaks. */
const looseUri = (uri: string): string => uri.toLowerCase().replace(/^\s*https?:\/\/(?:www\.)?|\s+|[/#]\s*$/g, "");

/** An element's name, with its prefix resolved. */
export interface Name {
  /** The usual prefix of its namespace: "" for the format's own, "?" for one that is not read. */
  prefix: string;
  /** The usual prefix and the local name, in lower case: `pubdate`, `dc:creator`. */
  key: string;
  /** Undefined where no namespace is declared. */
  uri: string | undefined;
}

/** The namespaces in force at a place in a document. */
export class Scope {
  private readonly names = new Map<string, Name>();

  constructor(
    /** The URI of the format's own elements. */
    private readonly own?: string,
    private readonly declarations?: Attributes,
    private readonly parent?: Scope,
  ) {}

  /** The scope inside an element. */
  within(attributes: Attributes | undefined): Scope {
    if (attributes)
      for (const key of attributes.keys()) if (key.startsWith("xmlns")) return new Scope(this.own, attributes, this);
    return this;
  }

  /** The same scope, in which the namespace of `name` is the format's own. */
  owning({ uri }: Name): Scope {
    return uri === undefined || uri === this.own ? this : new Scope(uri, undefined, this);
  }

  resolve(written: string): Name {
    let name = this.names.get(written);
    if (!name) {
      const lower = written.toLowerCase();
      const colon = lower.indexOf(":");
      const given = colon < 0 ? "" : lower.slice(0, colon);
      const uri = this.declared(given ? `xmlns:${given}` : "xmlns");
      const prefix = uri ? this.usualPrefix(uri) : given;
      const local = lower.slice(colon + 1);
      name = { prefix, key: prefix ? `${prefix}:${local}` : local, uri };
      this.names.set(written, name);
    }
    return name;
  }

  private declared(attribute: string): string | undefined {
    return this.declarations?.get(attribute) ?? this.parent?.declared(attribute);
  }

  private usualPrefix(uri: string): string {
    if (uri === this.own) return "";
    if (uri.length > 500) return "?";
    const prefix = PREFIXES.get(looseUri(uri));
    if (prefix === "atom" && this.own && this.own.length <= 500 && PREFIXES.get(looseUri(this.own)) === "atom")
      return "";
    return prefix ?? "?";
  }
}
