import { describe, expect, test } from "vitest";
import { feedLinksInBody, refreshTarget, usualFeedUrls } from "../../src/formats/discover.js";
import { knownSiteFeeds } from "../../src/formats/known-sites.js";

describe("refreshTarget", () => {
  const url = "https://example.org/blog/feed.xml";
  const target = (content, before = "") =>
    refreshTarget(`${before}<META HTTP-EQUIV="Refresh" content="${content}">`, url);

  test.each(["0; url=new.xml", "0;URL='new.xml'", " 5 , url = new.xml ", "0.5 new.xml", "0;url=&quot;new.xml&quot;x"])(
    "reads %s",
    (content) => expect(target(content)).toBe("https://example.org/blog/new.xml"),
  );

  test.each(["30", "0; url=", "0; url=feed.xml#top", "1800; url=/logout", "0; url=javascript:go()", "url=/new"])(
    "%s is no redirect",
    (content) => expect(target(content)).toBeUndefined(),
  );

  test("heeds the base, and neither comments nor the page's password", () => {
    expect(target("0; url=a", '<base href="/b/">')).toBe("https://example.org/b/a");
    expect(target("0; url=a", "<!--")).toBeUndefined();
    const page = Buffer.from('<meta http-equiv=refresh content="0;/a">');
    expect(refreshTarget(page, "https://ann:secret@example.org/")).toBe("https://example.org/a");
  });
});

describe("knownSiteFeeds", () => {
  const id = "UCabcdefghijklmnopqrstuv";
  const youtube = "https://www.youtube.com/feeds/videos.xml";
  const repo = "https://github.com/ann/tool.js";
  const urls = (typed, html?) => knownSiteFeeds(typed, html).map((feed) => feed.url);

  test.each([
    [` HTTPS://M.YouTube.com/channel/${id}/videos `, `${youtube}?channel_id=${id}`],
    ["youtube.com/playlist?list=PL1-a&si=x", `${youtube}?playlist_id=PL1-a`],
    ["https://www.youtube.com/watch?v=abc&list=PL1", `${youtube}?playlist_id=PL1`],
    ["r/rust", "https://www.reddit.com/r/rust/.rss"],
    ["https://old.reddit.com/r/rust+golang/top/?t=week", "https://www.reddit.com/r/rust+golang/top/.rss?t=week"],
    ["reddit.com/r/rust/comments/1abc/a_title/", "https://www.reddit.com/r/rust/comments/1abc/.rss"],
    ["/u/ann-b", "https://www.reddit.com/user/ann-b/.rss"],
    [`${repo}/releases/tag/v1`, `${repo}/releases.atom`],
    [`${repo}/tags`, `${repo}/tags.atom`],
    [`${repo}/commits/`, `${repo}/commits.atom`],
    [`${repo}/commits/next/`, `${repo}/commits/next.atom`],
    ["@ann@social.example", "https://social.example/@ann.rss"],
    ["https://other.example/@ann@social.example", "https://social.example/@ann.rss"],
    ["https://bsky.app/profile/did:plc:abc", "https://bsky.app/profile/did:plc:abc/rss"],
    ["@ann.example.org", "https://bsky.app/profile/ann.example.org/rss"],
    ["ann.bsky.social", "https://bsky.app/profile/ann.bsky.social/rss"],
  ])("%s has the feed %s", (typed, feed) => expect(urls(typed)).toEqual([feed]));

  test("a repository has three feeds to pick from", () => {
    const feeds = ["releases", "tags", "commits"].map((name) => `${repo}/${name}.atom`);
    expect(urls(`${repo}.git`)).toEqual(feeds);
    expect(urls(`${repo}#readme`)).toEqual(feeds);
  });

  test("a YouTube handle needs its page, and takes the page's own channel", () => {
    const page = `"channelId":"UC${"x".repeat(22)}" <link rel="canonical" href="https://www.youtube.com/channel/${id}">`;
    expect(urls("youtube.com/@ann")).toEqual([]);
    expect(urls("youtube.com/@ann", page)).toEqual([`${youtube}?channel_id=${id}`]);
    expect(urls("example.org/@ann", page)).toEqual([]);
  });

  test.each([
    `${repo}/releases.atom`,
    `${repo}/commits/main.atom`,
    "https://www.reddit.com/r/rust/.rss",
    "https://bsky.app/profile/ann.example/rss",
    "https://github.com.example.org/ann/tool",
    "https://example.org/r/rust",
    "ann@example.org",
    "@ann",
  ])("%s is left as it is", (typed) => expect(urls(typed)).toEqual([]));
});

test("feed links in a page's body are ranked, with the site's own first and comments last", () => {
  const html = `<a href="/comments/feed/">Comments</a> <a href="/why-i-love-rss">Why I have come to love RSS after all</a>
    <a href="https://feeds.example.net/ann"><img src="/i/rss_icon.png"></a> <a href="/sitemap.xml">Map</a>
    <a href="https://reader.example/add?url=https://example.org/feed">Add feed</a> <a href="javascript:go()">RSS</a>
    <a href="/feedback">Feedback</a> <a href="all.xml">RSS</a>`;
  expect(feedLinksInBody(html, { url: "https://example.org/blog/" })).toEqual([
    { url: "https://example.org/blog/all.xml", title: "RSS" },
    { url: "https://feeds.example.net/ann" },
    { url: "https://example.org/comments/feed/", title: "Comments" },
  ]);
});

test("the usual paths are tried in the page's folder, then at the top of its site", () => {
  const urls = usualFeedUrls("https://ann:secret@example.org/blog?page=2");
  expect([urls.length, urls[0], urls[5]]).toEqual([10, "https://example.org/blog/feed/", "https://example.org/feed/"]);
  expect(usualFeedUrls("https://example.org/blog/index.html")).toEqual(urls);
  expect(usualFeedUrls("https://example.org")).toEqual(urls.slice(5));
  expect(usualFeedUrls("file:///blog/")).toEqual([]);
});
