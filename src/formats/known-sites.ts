import { decodeText } from "./decode.js";
import type { DiscoveredFeed } from "./discover.js";
import { compact } from "./values.js";

interface KnownSite {
  /** Matches an address without its scheme, "www." and fragment, or a short form such as "r/name". */
  address: RegExp;
  /** Where the address does not say enough, matches the page. Its groups then take the place of the address's. */
  page?: RegExp;
  /** Each feed's address, with `$1` for a group, and its title. */
  feeds: [url: string, title?: string][];
}

const YOUTUBE = "https://www.youtube.com/feeds/videos.xml";
const RELEASES: [string, string] = ["https://github.com/$1/releases.atom", "Releases"];
const TAGS: [string, string] = ["https://github.com/$1/tags.atom", "Tags"];
const COMMITS: [string, string] = ["https://github.com/$1/commits.atom", "Commits"];

/** The first row that matches counts. */
const KNOWN_SITES: KnownSite[] = [
  { address: /^(?:m\.|music\.)?youtube\.com\/channel\/(UC[\w-]{22})(?:[/?]|$)/, feeds: [[`${YOUTUBE}?channel_id=$1`]] },
  {
    address: /^(?:(?:m\.|music\.)?youtube\.com\/(?:playlist|watch)|youtu\.be\/[\w-]+)\?(?:.*&)?list=([\w-]+)/,
    feeds: [[`${YOUTUBE}?playlist_id=$1`]],
  },
  {
    // A handle, an older kind of name, or a video. The page names other channels too, but not in these places.
    address: /^(?:m\.)?youtube\.com\/(?!feeds\/)./,
    page: /(?:rel="canonical" href="https:\/\/www\.youtube\.com\/channel\/|"external(?:Channel)?Id":")(UC[\w-]{22})"/,
    feeds: [[`${YOUTUBE}?channel_id=$1`]],
  },
  {
    address:
      /^(?:(?:old\.|new\.|m\.|np\.)?reddit\.com\/|\/)?r\/([\w+]+(?:\/(?:new|hot|top|rising|comments\/\w+))?)(?:\/[^?.]*)?(?:(\?t=\w+)|\?|$)/,
    feeds: [["https://www.reddit.com/r/$1/.rss$2"]],
  },
  {
    address:
      /^(?:(?:old\.|new\.|m\.|np\.)?reddit\.com\/|\/)?u(?:ser)?\/([\w-]+(?:\/(?:submitted|comments|m\/\w+))?)\/?(?:\?|$)/,
    feeds: [["https://www.reddit.com/user/$1/.rss"]],
  },
  {
    address: /^github\.com\/.*\.atom(?:\?|$)|^github\.com\/(?:orgs|topics|settings|sponsors|marketplace)\//,
    feeds: [],
  },
  { address: /^github\.com\/([\w-]+\/[\w.-]+)\/releases(?:[/?]|$)/, feeds: [RELEASES] },
  { address: /^github\.com\/([\w-]+\/[\w.-]+)\/tags(?:[/?]|$)/, feeds: [TAGS] },
  {
    address: /^github\.com\/([\w-]+\/[\w.-]+)\/(?:commits|tree)\/([^?]*[^?/])/,
    feeds: [["https://github.com/$1/commits/$2.atom", "Commits"]],
  },
  { address: /^github\.com\/([\w-]+\/[\w.-]+)\/commits(?:[/?]|$)/, feeds: [COMMITS] },
  { address: /^github\.com\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?(?:\?|$)/, feeds: [RELEASES, TAGS, COMMITS] },
  {
    address: /^(?:bsky\.app\/profile\/|@(?=[\w-]+\.)|(?=[\w-]+\.bsky\.social\/?$))([\w.:-]+)\/?(?:\?|$)/,
    feeds: [["https://bsky.app/profile/$1/rss"]],
  },
  {
    // Mastodon and its kin: "@user@host", also as another server shows it.
    address: /^(?:[\w.-]+\/)?@([\w.-]+)@([a-z\d-]+(?:\.[a-z\d-]+)+)\/?$/i,
    feeds: [["https://$2/@$1.rss"]],
  },
];

/**
 * The feeds that a well-known site has for an address or handle, as a user typed it. None has been requested. Some,
 * such as that of a YouTube handle, are only found once `html`, the page at that address, is given.
 */
export function knownSiteFeeds(typed: string, html?: Uint8Array | string): DiscoveredFeed[] {
  if (typed.length > 2048) return [];
  const address = typed
    .trim()
    .replace(/^(?:https?:\/\/)?(?:www\.)?|#.*/gis, "")
    .replace(/^[^/@]+\.[^/@]+/, (host) => host.toLowerCase());
  const site = KNOWN_SITES.find((row) => row.address.test(address));
  const groups = site?.page ? site.page.exec(decodeText(html ?? "")) : site?.address.exec(address);
  if (!site || !groups) return [];
  return site.feeds.map(([url, title]) => compact({ url: url.replace(/\$(\d)/g, (_, at) => groups[at] ?? ""), title }));
}
