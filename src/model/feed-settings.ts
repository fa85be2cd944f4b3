// The settings that a user makes for one feed. A row here gives the setting its type, its place in the database and
// the full export, its field in REST and its options in `godwit edit`.
import { invalid } from "../errors.js";

/** What each kind of setting holds. `null` is "not set". */
interface Values {
  flag: boolean;
  text: string | null;
  minutes: number | null;
}

export interface Setting {
  kind: keyof Values;
  /** For `--help` and the OpenAPI document. */
  about: string;
}

export const FEED_SETTINGS = {
  /** Whether its entries may appear in the user's published feeds. */
  shareable: { kind: "flag", about: "let its entries appear in feeds that you publish" },
  /** The user's word that its address is no secret, so that its entries are shared with their links and texts. */
  publicAddress: { kind: "flag", about: "its address is no secret, so share its entries whole" },
  /** Whether Unread and its count leave it out. */
  quiet: { kind: "flag", about: "leave it out of Unread and its count" },
  /** Minutes after which its unread entries are marked read. */
  expireAfter: { kind: "minutes", about: "mark its entries read once they are this old" },
  /** Whether each new entry's whole article is fetched. */
  fullText: { kind: "flag", about: "fetch each new entry's whole article" },
  /** A CSS selector for the article on an entry's page. */
  articleSelector: { kind: "text", about: "a CSS selector for the article on an entry's page" },
  /** A CSS selector for the parts to leave out of whole articles. */
  articleOmit: { kind: "text", about: "a CSS selector for the parts to leave out of whole articles" },
  /** Whether its address is a web page, whose list of posts stands for a feed. */
  page: { kind: "flag", about: "its address is a web page that lists posts" },
  /** A CSS selector for each post on that page. Without one, the first poll chooses. */
  pageSelector: { kind: "text", about: "a CSS selector for each post on that page" },
  /** Whether the app shows its entries as cards. */
  cards: { kind: "flag", about: "show its entries as cards in the app" },
} as const satisfies Record<string, Setting>;

export type FeedSettings = {
  -readonly [Name in keyof typeof FEED_SETTINGS]: Values[(typeof FEED_SETTINGS)[Name]["kind"]];
};

export const eachSetting = Object.entries(FEED_SETTINGS) as [keyof FeedSettings, Setting][];

export const DEFAULT_SETTINGS = Object.fromEntries(
  eachSetting.map(([name, { kind }]) => [name, kind === "flag" ? false : null]),
) as FeedSettings;

const LONGEST_TEXT = 10_000;

const CHECKS: { [Kind in keyof Values]: (value: unknown, name: string) => Values[Kind] } = {
  flag(value, name) {
    if (typeof value === "boolean") return value;
    throw invalid(`${name} must be true or false.`);
  },
  text(value, name) {
    if (value === null) return null;
    if (typeof value === "string" && value.length <= LONGEST_TEXT) return value.replace(/\p{Cc}/gu, " ").trim() || null;
    throw invalid(`${name} must be text of ${LONGEST_TEXT} characters at most.`);
  },
  minutes(value, name) {
    if (value === null || (typeof value === "number" && Number.isSafeInteger(value) && value >= 1)) return value;
    throw invalid(`${name} must be a whole number of minutes, one at least.`);
  },
};

/** The settings among `given`, checked. */
export function pickSettings(given: Partial<FeedSettings>): Partial<FeedSettings> {
  const named = eachSetting.filter(([name]) => given[name] !== undefined);
  return Object.fromEntries(named.map(([name, { kind }]) => [name, CHECKS[kind](given[name], name)]));
}

/** Those that differ from their defaults, which are all that is stored. */
export const changedSettings = (settings: Partial<FeedSettings>): Partial<FeedSettings> =>
  Object.fromEntries(eachSetting.flatMap(([name]) => (settings[name] ? [[name, settings[name]]] : [])));
