import { expect, test } from "vitest";
import { checkSelector, extractArticle } from "../../src/reader/articles/extract.js";

const PROSE = "<p>The godwit flies from Alaska to New Zealand, over the open sea, without a single stop.</p>".repeat(8);
const extract = (html, more = {}) =>
  extractArticle({ body: Buffer.from(html, "latin1"), url: "https://example.org/a/", feedHtml: "A teaser.", ...more });

test("a feed's selectors pick the article, each part once, and leave parts out", async () => {
  const page = `<main>${PROSE}</main><div class="c">One <div class="c">and two<b class="ad">Buy</b></div></div><p class="c"><img src="c.png">`;
  const { html, text } = await extract(page, { selector: ".c", omit: ".ad, body" });
  expect(text).toBe("One and two");
  expect(html).toContain('src="https://example.org/a/c.png"');
  expect((await extract(page, { selector: "img" })).html).toContain("c.png");
  expect((await extract(`<main>${PROSE}<p class="x">Buy it, now.</p></main>`, { omit: ".x" })).text).not.toContain(
    "Buy",
  );
  await expect(extract(page, { selector: "#gone" })).rejects.toMatchObject({
    code: "no-article",
    message: expect.stringContaining("#gone"),
  });
});

test("a page is read in the encoding that it names after a long script", async () => {
  const page = `<script>${"a();".repeat(600)}</script><meta charset="windows-1251">${PROSE}<p>\xc4\xe0, that is so.`;
  expect((await extract(page)).text).toContain("Да");
});

test("a paywall is no article, though it is longer than the teaser", () =>
  expect(extract("<article><p>Subscribe to continue reading this story.</p></article>")).rejects.toThrow(
    "subscription",
  ));

test("a long base does not multiply an article", async () => {
  const page = `<base href="/${"a".repeat(2000)}/"><main>${'<a href="b">a link</a>'.repeat(2000)}</main>`;
  expect((await extract(page, { selector: "main" })).html.length).toBeLessThan(6 * page.length);
});

test("what is no selector is refused", async () => {
  await checkSelector("article .content > p:not(.ad), #main");
  for (const text of ["div[", "p:nonsense", "//div[@id='a']", "div >", "a,"])
    await expect(checkSelector(text)).rejects.toThrow("is not a CSS selector");
});
