import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { discoverFeeds, feedFromPage, findSameList, listsOnPage } from "../../src/formats/index.js";

const url = "https://example.org/blog/";
const TEXT = "An opening paragraph that is long enough to be taken for the summary of a post.";
const POSTS = [
  ["Why we moved house", "2024-11-03", "November 3, 2024"],
  ["Hello", "2024-08-15", "August 15, 2024"],
  ["Notes on the winter", "2023-12-09", "December 9, 2023"],
  ["A trip to Lisbon", "2023-05-20", "May 20, 2023"],
].map(([title, day, written]) => ({ title, day, written, href: `/blog/${title.toLowerCase().replaceAll(" ", "-")}/` }));

const each = (draw, posts = POSTS) => posts.map(draw).join("\n");
const links = (folder, count) =>
  Array.from({ length: count }, (_, at) => `<li><a href="/${folder}/a-page-${at}/">One more page ${at}</a></li>`).join(
    "",
  );
const page = (main, head = "") => `<html lang="en"><head><title>Ann's site</title>${head}</head><body>
  <nav><ul>${links("about", 9)}</ul></nav><main>${main}</main>
  <aside><ul>${links("tags", 20)}</ul></aside><footer><ul>${links("legal", 9)}</ul></footer></body></html>`;
const article = ({ href, title, day }) => `<article class="post tag-${day}"><h2><a href="${href}">${title}</a></h2>
  <time datetime="${day}"></time> <a href="/author/ann/">Ann</a><p>${TEXT}</p></article>`;
const row = ({ href, title, written }) => `<li>${written} <a href="${href}">${title}</a></li>`;
const read = (html, selector?) =>
  feedFromPage(html, { url, selector }).entries.map((entry) => [entry.title, entry.url, entry.published]);
const expected = (posts = POSTS) =>
  posts.map(({ title, href, day }) => [title, new URL(href, url).href, new Date(day)]);

const LAYOUTS = {
  articles: (posts) => each(article, posts),
  "a plain list": (posts) => `<ul>${each(row, posts)}</ul>`,
  "cards that are one link": (posts) =>
    each(
      (p) => `<a class="card" href="${p.href}"><div>${p.written}</div><div>${p.title}</div><p>${TEXT}</p></a>`,
      posts,
    ),
  "cards with a button": (posts) =>
    each(
      (p) => `<div class="card"><h3>${p.title}</h3><p>${p.written}</p><a class="btn" href="${p.href}">Mehr</a></div>`,
      posts,
    ),
  "a table": (posts) =>
    `<table>${each((p) => `<tr><td><a href="/k/${p.day.length}">Kind</a><td><a href="${p.href}">${p.title}</a><td>${p.day}</tr>`, posts)}</table>`,
  "a run of headings": (posts) =>
    each((p) => `<h2><a href="${p.href}">${p.title}</a></h2><p>${p.written}</p><p>${TEXT}</p>`, posts),
};

describe("a page's posts", () => {
  test.each(Object.keys(LAYOUTS))("are found in %s", (name) =>
    expect(read(page(LAYOUTS[name](POSTS)))).toEqual(expected()),
  );

  test("have their link as id, and a summary that stays text", () => {
    const post = { ...POSTS[0], href: "one?id=1&utm_source=home" };
    const feed = feedFromPage(page(each(article, [post, POSTS[1]]).replace("An ", "&lt;b> ")), { url });
    expect(feed).toMatchObject({ title: "Ann's site", siteUrl: url, language: "en" });
    expect(feed.entries[0]).toMatchObject({ id: `${url}one?id=1`, summary: TEXT.replace("An", "&lt;b&gt;") });
  });

  test("include a featured post", () => {
    const [first, ...rest] = POSTS;
    expect(read(page(`<section>${article(first)}</section><ul>${each(row, rest)}</ul>`))).toEqual(expected());
  });

  test("take their year from an archive's headings", () => {
    const year = (name, posts) =>
      `<h2>${name}</h2><ul>${each((p) => `<li><a href="${p.href}">${p.title}</a> <i>${p.written.slice(0, -6)}</i></li>`, posts)}</ul>`;
    expect(read(page(year(2024, POSTS.slice(0, 2)) + year(2023, POSTS.slice(2))))).toEqual(expected());
  });

  test("may be in any script, with dates before their links", () => {
    const html = `<dl><dt>2024年11月3日<dd><a href="/i/2.html">新製品のお知らせ</a><dt>2024年8月15日<dd><a href="/i/1.html">夏季休業について</a></dl>`;
    expect(read(html)).toEqual([
      ["新製品のお知らせ", "https://example.org/i/2.html", new Date("2024-11-03")],
      ["夏季休業について", "https://example.org/i/1.html", new Date("2024-08-15")],
    ]);
  });

  test("have their days read as the page's other dates are", () => {
    const posts = [
      { ...POSTS[0], written: "03/11/2024" },
      { ...POSTS[1], written: "15/08/2024" },
    ];
    expect(read(page(`<ul>${each(row, posts)}</ul>`))).toEqual(expected(posts));
  });

  test("are not the links in their text, nor undated cards of the same design", () => {
    const full = (post) => article(post).replace("</article>", `<ul>${links(post.day, 8)}</ul></article>`);
    expect(read(page(each(full)))).toEqual(expected());
    const product = (_, at) => `<article class="post"><h2><a href="/buy/${at}">Thing ${at}</a></h2></article>`;
    expect(read(page(`<section>${each(product)}</section><section>${each(article)}</section>`))).toEqual(expected());
  });

  test("come from h-entry, even without titles", () => {
    const note = (p) => `<div class="h-entry"><p class="e-content">${p.title}</p>
      <a class="u-url" href="${p.href}"><time class="dt-published" datetime="${p.day}">${p.written}</time></a></div>`;
    expect(read(page(each(note)))).toEqual(expected());
  });

  test("come from JSON-LD only where it has all that the page shows", () => {
    const declare = (posts) => {
      const blogPost = posts.map((p) => ({
        "@type": "BlogPosting",
        headline: p.title,
        url: p.href,
        datePublished: p.day,
      }));
      return `<script type="application/ld+json">${JSON.stringify({ "@type": "Blog", blogPost })}</script>`;
    };
    expect(read(page("", declare(POSTS)))).toEqual(expected());
    expect(read(page(each(article), declare(POSTS.slice(2))))).toEqual(expected());
    expect(read(page(each(article), '<script type="application/ld+json">{,</script>'))).toEqual(expected());
  });

  test.each([
    [
      "/blog/a-post/",
      `<h1>Ann's site</h1><p>May 1, 2024</p>${`<p>${TEXT} ${TEXT}</p>`.repeat(5)}<ul>${each(row)}</ul>`,
    ],
    [
      "/",
      each((_, at) => `<div><h3><a href="/features/so-very-${at}">Fast and safe ${at}</a></h3><p>${TEXT}</p></div>`),
    ],
    ["/login", '<form><a href="/reset">Forgot your password?</a> <a href="/join">Create an account</a></form>'],
    ["/blog/", "<h1>Blog</h1><p>Nothing yet.</p>"],
  ])("are none on %s", (path, main) => {
    expect(feedFromPage(page(main), { url: new URL(path, url).href }).entries).toEqual([]);
  });
});

describe("a user's selector", () => {
  const html = page(`<div id="news">${each(article)}</div>`);

  test.each(["article", "h2 a", "article h2", "#news", "main"])("%s names the posts", (selector) =>
    expect(read(html, selector)).toEqual(expected()),
  );

  test("may name one post that has many links, or posts that have none", () => {
    const one = article(POSTS[0]).replace("</article>", `<ul>${links("x", 5)}</ul></article>`);
    expect(read(page(one), "article")).toEqual(expected([POSTS[0]]));
    const changes = '<section id="v2"><h2>Two</h2></section><section><h2>One</h2><p>2024-01-05</p></section>';
    const { entries } = feedFromPage(changes, { url, selector: "section" });
    expect(entries.map((entry) => entry.id)).toEqual([`${url}#v2`, "2024-01-05 One"]);
  });

  test("gives nothing where it matches nothing", () => expect(read(html, ".gone")).toEqual([]));

  test.each(["a[href", "//div/a", "a:nope", "h2 >> a"])("%s is refused", (selector) =>
    expect(() => read(html, selector)).toThrow(expect.objectContaining({ code: "invalid-selector" })),
  );

  test("is stopped if it visits every pair of elements", () =>
    expect(() => read("<br>".repeat(2500), "p ~ br")).toThrow(/takes too long/));
});

describe("a stored selector", () => {
  test.each(Object.keys(LAYOUTS))("keeps to %s as posts come and go", (name) => {
    const draw = (posts) => page(LAYOUTS[name](posts));
    const [{ selector, feed, likely }] = listsOnPage(draw(POSTS.slice(1)), { url });
    expect([likely, feed.entries.length]).toEqual([true, 3]);
    expect(read(draw(POSTS), selector)).toEqual(expected());
    expect(read(draw([POSTS[0]]), selector)).toEqual(expected([POSTS[0]]));
    expect(read(draw([]), selector)).toEqual([]);
    expect(read(`<ul>${links("about", 9)}</ul>`, selector)).toEqual([]);
  });

  test("outlasts a post's own classes and a build's hashes", () => {
    const draw = (hash, kinds) =>
      page(`<ul class="list_${hash}">${each((post, at) => row(post).replace("<li", `<li class="${kinds[at]}"`))}</ul>`);
    const [{ selector }] = listsOnPage(draw("a1Bc", ["rust", "rust", "go", "rust"]), { url });
    expect(read(draw("Zz9x", ["life", "rust", "zig", "go"]), selector)).toEqual(expected());
  });
});

describe("the list that continues a feed", () => {
  const others = POSTS.map((post, at) => ({
    ...post,
    title: `An event in town ${at}`,
    href: `/events/in-town-${at}/`,
  }));
  const html = page(`<div>${each(article, others)}</div><ul class="news">${each(row)}</ul>`);
  const find = (known) => findSameList(html, { url, known });

  test("has the same links, however they are spelled", () => {
    const list = find(
      POSTS.slice(1).map(({ href }) => ({ url: `http://www.example.org${href.slice(0, -1)}?utm_medium=rss` })),
    );
    expect(read(html, list.selector)).toEqual(expected());
    expect([...list.matches]).toEqual(expected(POSTS.slice(1)).map(([, id], at) => [id, at]));
  });

  test("or, after a redesign, the same titles", () => {
    const list = find(POSTS.slice(2).map(({ title }, at) => ({ title: title.toUpperCase(), url: `${url}?p=${at}` })));
    expect(read(html, list.selector)).toEqual(expected());
  });

  test("is none where too little agrees, or the list is a wider stream", () => {
    expect(find([])).toBeUndefined();
    expect(find([{ title: "Hello" }, { title: "Something else" }])).toBeUndefined();
    expect(find([POSTS[0], POSTS[3]].map(({ href }) => ({ url: new URL(href, url).href })))).toBeUndefined();
  });
});

describe("limits", () => {
  test("a page that is too large is refused, and one that is too deep is read up to there", () => {
    const tooLarge = expect.objectContaining({ code: "too-large" });
    expect(() => read(" ".repeat(11 * 2 ** 20))).toThrow(tooLarge);
    expect(() => read("<br>".repeat(400_001))).toThrow(tooLarge);
    expect(read(page(each(article) + "<div>".repeat(50_000)))).toEqual(expected());
  });

  test("any markup gives lists that their selectors find again", () => {
    const tags = ["div", "ul", "li", "h2", "td", "tr", "nav", "article", "o:p", "p"];
    const piece = fc.oneof(
      fc.tuple(fc.constantFrom(...tags), fc.string()).map(([tag, name]) => `<${tag} class='${name}' id='${name}'>`),
      fc.constantFrom(...tags).map((tag) => `</${tag}>`),
      fc.constantFrom(...POSTS.map(row), ...POSTS.map(article), '<a href="javascript:go()">Go</a>', TEXT),
    );
    const holds = fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const html = pieces.join("");
      for (const { selector, feed } of listsOnPage(html, { url })) {
        expect(feedFromPage(html, { url, selector })).toEqual(feed);
        expect(new Set(feed.entries.map((entry) => entry.id)).size).toBe(feed.entries.length);
        for (const entry of feed.entries) expect(entry.url).toMatch(/^https:/);
      }
    });
    fc.assert(holds, { seed: 22, numRuns: 60 });
  });
});

test("a <meta charset> counts although a long script comes before it", () => {
  const head = `<script>${"x".repeat(2000)}</script><meta charset="windows-1252">`;
  const html = `${head}<link rel="feed" href="/feed" title="Café"><h2><a href="/blog/one">Café</a></h2>`;
  const bytes = Buffer.from(html, "latin1");
  expect(feedFromPage(bytes, { url, selector: "h2 a" }).entries[0]?.title).toBe("Café");
  expect(discoverFeeds(bytes, { url })[0]?.title).toBe("Café");
});
