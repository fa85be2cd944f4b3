// Translates a FreshRSS feed's settings, from a row of its database or from a line of its OPML.
import type { FeedFacts } from "../staging.js";
import * as read from "./values.js";
import { xpathToCss } from "./xpath.js";

/** RSS or Atom, the same when forced, and JSON Feed. The other kinds are scrapers. */
const FEED_KINDS = [0, 2, 25];
const HTML_XPATH = 10;
const MAIN_STREAM = 10;

/** The database has cURL's options by their numbers. */
const CURL = { useragent: 10018, cookie: 10022, httpheader: 10023, post: 47 };
const CURL_LEFT_BEHIND: [name: string, number: number, label: string][] = [
  ["post", CURL.post, "fetching by POST"],
  ["proxy", 10004, "its proxy"],
  ["cookiefile", 10031, "keeping cookies across redirects"],
  ["maxredirs", 68, "its limit on redirects"],
];

const LEFT_BEHIND: read.Fields = {
  archiving: "its purge policy",
  clear_cache: "clearing the cache",
  keep_max_n_unread: "its limit on unread entries",
  mark_updated_article_unread: "marking edited entries unread",
  path_entries_conditions: "the conditions for fetching whole articles",
  read_upon_gone: "marking entries read when they leave the feed",
  read_when_same_title_in_feed: "marking repeated titles read",
  read_when_same_title_in_category: "marking repeated titles read",
  timeout: "its timeout",
  unicityCriteriaForced: "its way to tell entries apart",
};
/** Those that are taken over, and those that FreshRSS sets by itself. */
const ACCOUNTED_FOR =
  /^(?:curl_params|filters|xpath|xPathToJson|json_dot\w+|path_entries_filter|read_upon_reception|content_action|ssl_verify|SimplePieHash|unicityCriteria|feedIconUrl|WebSub\w*|opml_url|position)$/;

/** Names the attributes of a feed or a category that Godwit has no setting for. */
export const unknownAttributes = (attributes: read.Fields): string[] =>
  Object.entries(attributes).flatMap(([name, value]) =>
    value && `${value}` && !ACCOUNTED_FOR.test(name) ? (read.text(LEFT_BEHIND[name]) ?? `the setting ${name}`) : [],
  );

function loginIn(httpAuth: unknown): FeedFacts["login"] {
  const pair = read.unescaped(Buffer.from(read.text(httpAuth) ?? "", "base64"));
  const [, name, password = ""] = /^([^:]+):(.*)$/s.exec(pair ?? "") ?? [];
  return name ? { name, password } : undefined;
}

/** A page's scraper carries over if its path to the posts can be said in CSS. Godwit finds their parts by itself. */
function scraperFacts(kind: number, path: string | undefined, posts: unknown): FeedFacts {
  if (FEED_KINDS.includes(kind)) return {};
  const refused = (why: string) => ({ refusal: `It is a FreshRSS scraper ${why}.` });
  if (kind !== HTML_XPATH) return refused("of JSON or XML, which Godwit cannot follow");
  if (posts) return refused("that fetches its page by POST, which Godwit does not do");
  const pageSelector = path && xpathToCss(path);
  if (!pageSelector) return refused("whose XPath has no equal in CSS. Add its address as a page instead");
  return {
    settings: { page: true, pageSelector },
    leftBehind: ["the XPaths of each post's parts, which Godwit finds itself"],
  };
}

export function freshRssFacts(row: read.Fields, attributes: read.Fields): FeedFacts {
  const curl = read.fields(attributes.curl_params);
  const scraper = scraperFacts(Number(row.kind ?? 0), read.text(read.fields(attributes.xpath).item), curl[CURL.post]);
  const written = Object.values(read.fields(curl[CURL.httpheader])).map((line) => read.unescaped(line) ?? "");
  const [articleSelector, articleOmit] = [row.pathEntries, attributes.path_entries_filter].map(read.unescaped);
  const seconds = Number(row.ttl);
  const leftBehind = [
    ...(scraper.leftBehind ?? []),
    ...unknownAttributes(attributes),
    ...CURL_LEFT_BEHIND.map(([, number, label]) => curl[number] !== undefined && curl[number] !== false && label),
    attributes.ssl_verify === false && "accepting any certificate",
    Number(row.priority) > MAIN_STREAM && "its place among the important feeds",
    articleSelector && /pend$/.test(`${attributes.content_action}`) && "joining the article to the feed's own text",
    articleOmit && !articleSelector && "leaving parts out of the feed's own text",
  ];
  return {
    refusal: scraper.refusal,
    // That is how it marks a muted feed.
    paused: seconds < 0,
    interval: seconds > 0 ? Math.ceil(seconds / 60) : undefined,
    login: loginIn(row.httpAuth),
    headers: read.headers({
      "User-Agent": read.unescaped(curl[CURL.useragent]),
      Cookie: read.unescaped(curl[CURL.cookie]),
      // A line without a colon is refused by its name, and reported.
      ...Object.fromEntries(written.map((line) => /^([^:]*):(.*)$/s.exec(line)?.slice(1) ?? ["", line])),
    }),
    settings: {
      ...scraper.settings,
      fullText: Boolean(articleSelector),
      articleSelector,
      articleOmit,
      quiet: Number(row.priority ?? MAIN_STREAM) < MAIN_STREAM,
    },
    leftBehind: leftBehind.filter((label): label is string => Boolean(label)),
  };
}

/** An outline's `type` and its `frss:` attributes, by their lower-case names, as the database would hold them. */
export function fromOutline(type: string | undefined, frss: read.Fields): [row: read.Fields, attributes: read.Fields] {
  const priorities: read.Fields = { important: 20, category: 0, feed: -5, hidden: -10 };
  const isScraper = /xpath|json\+dot/i.test(type ?? "");
  const kind = !isScraper ? 0 : type?.toLowerCase() === "html+xpath" ? HTML_XPATH : -1;
  const options = [...Object.entries(CURL), ...CURL_LEFT_BEHIND].map(([name, number]) => {
    const value = frss[`curlopt_${name}`];
    return [
      number,
      name === "httpheader" ? read.lines(value) : name === "post" ? /^(?:1|true)$/.test(`${value}`) : value,
    ];
  });
  return [
    { kind, pathEntries: frss.cssfullcontent, priority: priorities[`${frss.priority}`], ttl: frss.ttl },
    {
      curl_params: Object.fromEntries(options),
      xpath: { item: frss.xpathitem },
      path_entries_filter: frss.csscontentfilter ?? frss.cssfullcontentfilter,
      path_entries_conditions: frss.cssfullcontentconditions,
      unicityCriteriaForced: frss.unicitycriteriaforced === "true",
      filters: read.lines(frss.filtersactionread).map((search) => ({ search, actions: ["read"] })),
    },
  ];
}
