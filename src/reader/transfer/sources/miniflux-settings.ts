// Translates Miniflux's settings and filter rules, which its API and its OPML both give.
import type { FeedFacts, Intake, SourceFeed } from "../staging.js";
import * as read from "./values.js";

const LEFT_BEHIND = {
  rewriterules: "content rewrite rules",
  urlrewriterules: "URL rewrite rules",
  ignorehttpcache: "ignoring the HTTP cache",
  ignoreentryupdates: "ignoring entry updates",
  allowselfsignedcertificates: "allowing self-signed certificates",
  disablehttp2: "disabling HTTP/2",
  fetchviaproxy: "fetching through the proxy",
  proxyurl: "its proxy URL",
  nomediaplayer: "hiding the media player",
  webhookurl: "its webhook",
  appriseserviceurls: "Apprise notifications",
  ntfyenabled: "ntfy notifications",
  pushoverenabled: "Pushover notifications",
};

/** The API's `user_agent` and OPML's `miniflux:userAgent` are both `useragent`. */
const byPlainName = (given: read.Fields): read.Fields =>
  Object.fromEntries(Object.entries(given).map(([name, value]) => [name.replaceAll("_", "").toLowerCase(), value]));

const isOn = (value: unknown) => value === true || (read.text(value) ?? "false") !== "false";

export function minifluxFacts(given: read.Fields): FeedFacts {
  const feed = byPlainName(given);
  const [name = "", password = ""] = [read.text(feed.username), feed.password];
  return {
    paused: isOn(feed.disabled),
    login: name ? { name, password: typeof password === "string" ? password : "" } : undefined,
    headers: read.headers({ "User-Agent": feed.useragent, Cookie: feed.cookie }),
    settings: {
      fullText: isOn(feed.crawler),
      articleSelector: read.text(feed.scraperrules),
      quiet: isOn(feed.hideglobally) || isOn(read.fields(feed.category).hide_globally),
    },
    leftBehind: Object.entries(LEFT_BEHIND).flatMap(([field, label]) => (isOn(feed[field]) ? label : [])),
  };
}

const FIELDS = new Map([
  ["EntryTitle", "title"],
  ["EntryURL", "url"],
  ["EntryAuthor", "author"],
  ["EntryTag", "category"],
]);

/** Miniflux's patterns heed case unless they begin with `(?i)`. */
const term = (field: string, pattern: string) =>
  read.patternTerm(field, pattern.replace(/^\(\?i\)/, ""), !pattern.startsWith("(?i)"));

/** A line such as `EntryTitle=(?i)sport` as a term of a search. Nothing where no term means the same. */
function termOf(line: string): string | undefined {
  const [, type = "", value = ""] = /^(\w+)\s*=\s*(.+)/.exec(line) ?? [];
  const field = FIELDS.get(type);
  if (field) return term(field, value);
  return type === "EntryDate" && /^(?:before|after):\d{4}-\d\d-\d\d$/.test(value) ? value : undefined;
}

/** The older kind of rule: one pattern for all four fields. */
const inAnyField = (pattern: string) => [...FIELDS.values()].map((field) => term(field, pattern));

/**
 * Where Miniflux drops an entry, Godwit marks it read. An entry is dropped if any block rule matches, or if there are
 * keep rules and none matches. The user's keep rules count together with each feed's.
 */
export function addMinifluxRules(intake: Intake, feeds: [SourceFeed, read.Fields][], user: read.Fields = {}): void {
  const add = (feed: SourceFeed | undefined, written: string, query: string | undefined, except?: SourceFeed[]) =>
    intake.rules.push({ from: "Miniflux", feed, except, written, query, action: "read" });
  function block(feed: SourceFeed | undefined, rules: unknown) {
    for (const line of read.lines(rules)) add(feed, `block rule “${line}”`, termOf(line));
  }
  function keep(feed: SourceFeed | undefined, lines: string[], terms: (string | undefined)[], except?: SourceFeed[]) {
    // With one of them left out, entries that the user wants would be marked.
    const query = terms.every(Boolean) ? terms.map((one) => `-${one}`).join(" ") : undefined;
    add(feed, `keep rule “${lines.join("”, “")}”`, query, except);
  }

  const userKeeps = read.lines(user.keep_filter_entry_rules);
  const withOwnKeeps: SourceFeed[] = [];
  block(undefined, user.block_filter_entry_rules);
  for (const [feed, given] of feeds) {
    const rules = byPlainName(given);
    const [blocklist, keeplist] = [read.text(rules.blocklistrules), read.text(rules.keeplistrules)];
    const keeps = [...userKeeps, ...read.lines(rules.keepfilterentryrules)];
    block(feed, rules.blockfilterentryrules);
    if (blocklist) add(feed, `block rule “${blocklist}”`, inAnyField(blocklist).join(" OR "));
    if (keeps.length > userKeeps.length) {
      withOwnKeeps.push(feed);
      keep(feed, keeps, keeps.map(termOf));
    } else if (keeplist && keeps.length === 0) keep(feed, [keeplist], inAnyField(keeplist));
  }
  if (userKeeps.length > 0) keep(undefined, userKeeps, userKeeps.map(termOf), withOwnKeeps);
}
