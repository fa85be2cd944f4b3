import { DAY } from "../../src/duration.js";

export const POSTS = "Bridge Market Library Harbour School Orchard Museum Ferry"
  .split(" ")
  .map((place) => `What is new at the ${place}`);
export const postDate = (n) => Date.UTC(2026, 1, 1) + n * DAY;

export const html = (body, head = "") => ({
  headers: { "content-type": "text/html" },
  body: `<!doctype html><html><head><title>Town news</title>${head}</head><body>${body}</body></html>`,
});

/** The first `count` posts, newest first, under a menu. */
export function newsPage(count, { as = "article", head } = {}) {
  const posts = POSTS.slice(0, count).map(
    (title, n) =>
      `<${as}><h2><a href="/news/post-${n}">${title}</a></h2><time>${new Date(postDate(n)).toISOString().slice(0, 10)}</time><p>In short.</p></${as}>`,
  );
  return html(
    `<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>${posts.reverse().join("")}</main>`,
    head,
  );
}

export const articlePage = () => ({
  ...html(""),
  body: `<!doctype html><title>On curlews</title><article>${"<p>The curlew walks the estuary, and probes the mud for worms.</p>".repeat(12)}</article>`,
});
