/** Seeded numbers from 0 up to 1 (mulberry32). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const SYLLABLES =
  "an ar be ca co de di el en er for ga in is it la le ma mo ne on or pa pre ra re ri se st ta te th ti un ve".split(
    " ",
  );

/** 30,000 made-up words, commonest and shortest first. */
export const VOCABULARY = Array.from({ length: 30_000 }, (_, rank) => {
  let word = "";
  for (let rest = rank + 1; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
});

/** Text whose words follow Zipf's law, as a language's do. */
export function writer(random) {
  const word = () => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1];
  const words = (count) => Array.from({ length: count }, word).join(" ");
  function html(length) {
    let text = "";
    while (text.length < length - 150) {
      const link = `<a href="https://example.org/${word()}/${Math.floor(random() * 1e6)}">${words(3)}</a>`;
      text += `<p>${words(18)}, ${word()}’s ${link} ${words(14)}. <em>${words(2)}</em> ${words(12)}.</p>\n`;
    }
    return text;
  }
  return { words, html };
}

const escaped = (html) => html.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Feed number `n` as RSS 2.0 or, when `n` is odd, Atom. Posts are `{ id, title, date, html }`, newest first. */
export function feedText(n, posts) {
  const site = `https://feed-${n}.example`;
  const head = '<?xml version="1.0" encoding="UTF-8"?>\n';
  if (n % 2 === 0) {
    const items = posts.map(
      ({ id, title, date, html }) => `<item><title>${title}</title><link>${site}/${id}</link><guid>${site}/${id}</guid>
<pubDate>${new Date(date).toUTCString()}</pubDate><description><![CDATA[${html}]]></description></item>\n`,
    );
    return `${head}<rss version="2.0"><channel><title>The news of feed ${n}</title><link>${site}/</link>
<description>Feed ${n}</description>\n${items.join("")}</channel></rss>`;
  }
  const entries = posts.map(
    ({ id, title, date, html }) => `<entry><id>${site}/${id}</id><title>${title}</title><link href="${site}/${id}"/>
<updated>${new Date(date).toISOString()}</updated><content type="html">${escaped(html)}</content></entry>\n`,
  );
  return `${head}<feed xmlns="http://www.w3.org/2005/Atom"><id>${site}/</id><title>The news of feed ${n}</title><link href="${site}/"/>
<updated>${new Date(posts[0].date).toISOString()}</updated><author><name>Feed ${n}</name></author>\n${entries.join("")}</feed>`;
}

/** A feed of the refresh workload: 25 entries of 3 KB. Each `round` brings one new entry. */
export function refreshFeed(seed, n, round) {
  const posts = Array.from({ length: 25 }, (_, age) => {
    const id = 25 + round - age;
    const text = writer(seeded(seed * 1e7 + n * 101 + id));
    return { id, title: text.words(7), date: Date.UTC(2026, 0, id) + n * 60_000, html: text.html(3000) };
  });
  return feedText(n, posts);
}
