// Seeded prose whose words are as unevenly common as those of a real language.
import { seeded } from "../support/text.js";

export const random = seeded(1);
export const below = (count) => Math.floor(random() * count);
export const pick = (list) => list[below(list.length)];
/** A rank from 0, each about as likely as one over it. */
export const zipf = (count) => Math.floor((count + 1) ** random()) - 1;

const COMMON = "the of and to a in is that for it with as was on be by at this have from".split(" ");
const SYLLABLES = [..."bdfgklmnprstvw"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const spell = (number) => SYLLABLES[number % 70] + (number < 70 ? "n" : spell(Math.floor(number / 70) - 1));

/** By rank: 0 is the commonest. */
export const word = (rank) => COMMON[rank] ?? spell(rank);
export const words = (count) => Array.from({ length: count }, () => word(zipf(60_000))).join(" ");

const paragraphs = Array.from({ length: 20_000 }, (_, index) => {
  const [start, link, end] = [words(15 + below(40)), words(3), words(10 + below(30))];
  const picture = index % 8 ? "" : `<figure><img src="/pictures/${index}.jpg" alt="" width="640"></figure>\n`;
  return {
    html: `<p>${start} <a href="https://example.org/${index}">${link}</a>, it’s ${end}.</p>\n${picture}`,
    text: `${start} ${link}, it’s ${end}.`,
  };
});

/** Half are a summary of one paragraph and half an article: 2 KB on average. */
export function body() {
  const parts = Array.from({ length: random() < 0.5 ? 1 : 2 + below(12) }, () => pick(paragraphs));
  return { html: parts.map(({ html }) => html).join(""), text: parts.map(({ text }) => text).join(" ") };
}
