/** A feed of any format, as plain data. What the document lacks is left out; lists are `[]`. */
export interface Feed {
  format: "rss" | "atom" | "json";
  version: string;
  /** `atom:id`, `podcast:guid` or RSS 1.0's `rdf:about`, as written. */
  id?: string;
  /** Plain text. */
  title?: string;
  /** Plain text. */
  description?: string;
  siteUrl?: string;
  selfUrl?: string;
  language?: string;
  copyright?: string;
  generator?: string;
  image?: Image;
  /** A small square picture: Atom's `icon`, JSON Feed's `favicon`. */
  icon?: string;
  published?: Date;
  updated?: Date;
  /** Minutes for which the feed may be cached. */
  ttl?: number;
  /** Hours 0–23, GMT. */
  skipHours: number[];
  /** "Monday" to "Sunday". */
  skipDays: string[];
  docs?: string;
  rating?: string;
  textInput?: TextInput;
  cloud?: Cloud;
  managingEditor?: string;
  webMaster?: string;
  authors: Person[];
  contributors: Person[];
  categories: Category[];
  /** WebSub hubs. */
  hubs: string[];
  paging?: Paging;
  /** The address that the feed says it has moved to: `itunes:new-feed-url`, `newLocation`, JSON's `_godwit.new_url`. */
  newUrl?: string;
  /** Set when the feed says that it will never change again, to the marker that says so. */
  ended?: "itunes:complete" | "podcast:updateFrequency" | "expired" | "newLocation";
  syndication?: Syndication;
  dublinCore?: DublinCore;
  itunes?: ItunesShow;
  podcast?: PodcastShow;
  /** Only with the option `unknownElements`. */
  unknownElements?: UnknownElement[];
  /** What had to be repaired. */
  warnings: Warning[];
  /** In document order. */
  entries: Entry[];
}

export interface Entry {
  /** `guid`, `atom:id` or `rdf:about`, as written. */
  id?: string;
  url?: string;
  commentsUrl?: string;
  /** Plain text. */
  title?: string;
  /** The publisher's HTML, untrusted. */
  summary?: string;
  /** The publisher's HTML, untrusted. */
  content?: string;
  /** What relative URLs in `summary` and `content` resolve against. */
  baseUrl?: string;
  published?: Date;
  updated?: Date;
  copyright?: string;
  /** A picture that stands for the entry: `media:thumbnail`, `itunes:image`, JSON Feed's `image`. */
  image?: string;
  authors: Person[];
  contributors: Person[];
  categories: Category[];
  source?: Source;
  enclosures: Enclosure[];
  dublinCore?: DublinCore;
  media?: Media;
  itunes?: ItunesEpisode;
  podcast?: PodcastEpisode;
  youtube?: { videoId?: string; channelId?: string };
  /** Only with the option `unknownElements`. */
  unknownElements?: UnknownElement[];
}

/** An XML element that the model has no place for. */
export interface UnknownElement {
  /** As written, with its prefix. */
  name: string;
  namespace?: string;
  attributes: Record<string, string>;
  /** Left out where the element has children. */
  text?: string;
  /** Text that stands among elements is a child named `#text`. */
  children: UnknownElement[];
}

export interface Person {
  name?: string;
  email?: string;
  url?: string;
}

export interface Category {
  term: string;
  scheme?: string;
  label?: string;
}

export interface Source {
  title?: string;
  url?: string;
}

export interface Enclosure {
  url: string;
  type?: string;
  /** Bytes. */
  length?: number;
}

export interface Image {
  url: string;
  title?: string;
  link?: string;
  description?: string;
  width?: number;
  height?: number;
}

export interface TextInput {
  title?: string;
  description?: string;
  name?: string;
  link?: string;
}

export interface Cloud {
  domain?: string;
  port?: number;
  path?: string;
  registerProcedure?: string;
  protocol?: string;
}

/** RFC 5005's links. JSON Feed's `next_url` is `next`. */
export interface Paging {
  first?: string;
  last?: string;
  next?: string;
  previous?: string;
  current?: string;
  prevArchive?: string;
  nextArchive?: string;
  /** `fh:complete`: this document holds all the entries. It does not mean that the feed has ended. */
  complete?: boolean;
  /** `fh:archive`: this document is a stable page of history. */
  archive?: boolean;
}

export interface Warning {
  code: string;
  message: string;
  line: number;
  column: number;
}

export interface Syndication {
  updatePeriod?: "hourly" | "daily" | "weekly" | "monthly" | "yearly";
  /** Times per period. */
  updateFrequency?: number;
  updateBase?: Date;
}

/** The Dublin Core elements that have no place of their own in the model. */
export interface DublinCore {
  publisher?: string;
  identifier?: string;
  type?: string;
  format?: string;
  source?: string;
  relation?: string;
  coverage?: string;
}

export interface Media {
  title?: string;
  description?: string;
  contents: MediaContent[];
  thumbnails: { url: string; width?: number; height?: number }[];
}

export interface MediaContent extends Enclosure {
  medium?: string;
  width?: number;
  height?: number;
  /** Seconds. */
  duration?: number;
  description?: string;
  /** Pictures of one `media:group` that has several share a number here. */
  group?: number;
}

interface Itunes {
  author?: string;
  subtitle?: string;
  summary?: string;
  image?: string;
  explicit?: boolean;
  block?: boolean;
  keywords: string[];
}

export interface ItunesShow extends Itunes {
  type?: string;
  owner?: Person;
  categories: { text: string; subcategories: string[] }[];
}

export interface ItunesEpisode extends Itunes {
  title?: string;
  /** Seconds. */
  duration?: number;
  season?: number;
  episode?: number;
  episodeType?: string;
}

export interface PodcastPerson {
  name: string;
  role?: string;
  group?: string;
  image?: string;
  url?: string;
}

export interface PodcastShow {
  guid?: string;
  locked?: boolean;
  medium?: string;
  funding: { url: string; text?: string }[];
  persons: PodcastPerson[];
}

export interface PodcastEpisode {
  season?: number;
  episode?: number;
  chapters?: { url: string; type?: string };
  transcripts: { url: string; type?: string; language?: string; rel?: string }[];
  soundbites: { start: number; duration: number; title?: string }[];
  persons: PodcastPerson[];
}
