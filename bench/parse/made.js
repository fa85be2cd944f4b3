// Seeded feeds of a given shape and size.
let seed = 1;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const WORDS = "the of and a to in is it’s tide mudflat wader flock estuary north wind season count long flight".split(
  " ",
);
const words = (count) => Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(" ");
const escaped = (html) => html.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const date = (n) => new Date(Date.UTC(2025, 0, 1) - n * 3_600_000);

function body(length) {
  let html = "";
  while (html.length < length) {
    html += `<p>${words(25)} <a href="https://example.org/${random(1e6)}">${words(3)}</a> ${words(15)}.</p>\n`;
  }
  return html;
}

const rss = (items) => `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
<channel><title>${words(3)}</title><link>https://example.org/</link><description>${words(9)}</description>
${items}</channel></rss>`;
const item = (n, length, more) => `<item>
  <title>${words(6)}</title><link>https://example.org/${n}</link><guid isPermaLink="false">post-${n}</guid>
  <pubDate>${date(n).toUTCString()}</pubDate><description><![CDATA[${body(length)}]]></description>${more}
</item>\n`;

const SHAPES = {
  RSS: [rss, (n, length) => item(n, length, `<dc:creator>${words(2)}</dc:creator><category>${words(1)}</category>`)],
  Atom: [
    (entries) => `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><id>tag:example.org,2025:feed</id><title>${words(3)}</title>
<updated>${date(0).toISOString()}</updated><link href="https://example.org/"/>${entries}</feed>`,
    (n, length) => `<entry>
  <id>tag:example.org,2025:${n}</id><title>${words(6)}</title><link href="https://example.org/${n}"/>
  <updated>${date(n).toISOString()}</updated><author><name>${words(2)}</name></author>
  <content type="html">${escaped(body(length))}</content>
</entry>\n`,
  ],
  JSON: [
    (items) => `{"version":"https://jsonfeed.org/version/1.1","title":"${words(3)}","items":[${items.slice(1)}]}`,
    (n, length) =>
      `,${JSON.stringify({ id: `${n}`, url: `https://example.org/${n}`, title: words(6), date_published: date(n), content_html: body(length) })}`,
  ],
  podcast: [
    rss,
    (n) =>
      item(
        n,
        600,
        `<enclosure url="https://example.org/${n}.mp3" length="${random(1e8)}" type="audio/mpeg"/>
  <itunes:duration>${random(5000)}</itunes:duration><itunes:episode>${n}</itunes:episode>
  <itunes:explicit>false</itunes:explicit><itunes:image href="https://example.org/${n}.jpg"/>`,
      ),
  ],
};

export function made(shape, size) {
  const [wrap, entry] = SHAPES[shape];
  let entries = "";
  for (let n = 0; entries.length < size - 400; n++) entries += entry(n, size < 10_000 ? 200 : 3000);
  return Buffer.from(wrap(entries));
}
