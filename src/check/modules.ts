// Rules for the namespaced elements that RSS and Atom share, on a feed and on an entry alike.

import { hasScheme } from "../formats/urls.js";
import { UUID } from "../formats/write/values.js";
import { NAMESPACES } from "../formats/xml/namespaces.js";
import { LANGUAGE, type Rules } from "./elements.js";
import { type Context, quote } from "./finding.js";
import type { Element } from "./tree.js";

const COUNT = { syntax: /^0*[1-9]\d*$/, wanted: "a whole number from 1" };
const PICTURE: Rules = { required: ["@url"], urls: ["@url"] };
const CATEGORY: Rules = { required: ["@text"] };

const MODULES = {
  single: [
    ...["author", "summary", "subtitle", "image", "explicit", "block", "owner", "type"].map((name) => `itunes:${name}`),
    ...["duration", "episode", "season", "episodeType", "new-feed-url"].map((name) => `itunes:${name}`),
    "content:encoded",
    "podcast:guid",
  ],
  forms: {
    "dc:language": LANGUAGE,
    "@xml:lang": LANGUAGE,
    "itunes:duration": { syntax: /^\d+(?::[0-5]?\d){0,2}(?:\.\d+)?$/, wanted: "seconds, or a time like 1:02:03" },
    "itunes:episode": COUNT,
    "itunes:season": COUNT,
    "itunes:episodeType": { syntax: /^(?:full|trailer|bonus)$/i, wanted: "full, trailer or bonus" },
    "itunes:explicit": { syntax: /^(?:true|false|yes|no|clean|explicit)$/i, wanted: "true or false" },
    "itunes:type": { syntax: /^(?:episodic|serial)$/i, wanted: "episodic or serial" },
    "podcast:guid": { syntax: UUID, wanted: "a UUID" },
    "sy:updateFrequency": COUNT,
    "sy:updatePeriod": {
      syntax: /^(?:hour|dai|week|month|year)ly$/,
      wanted: "hourly, daily, weekly, monthly or yearly",
    },
  },
  children: {
    "atom:link": { required: ["@href"] },
    "itunes:category": { ...CATEGORY, children: { "itunes:category": CATEGORY } },
    "itunes:image": { required: ["@href"], urls: ["@href"] },
    "media:content": { forms: { "@url": { syntax: { test: hasScheme }, wanted: "a whole URL" } } },
    "media:thumbnail": PICTURE,
  },
} satisfies Rules;

export const withModules = (rules: Rules): Rules => ({
  ...rules,
  single: [...(rules.single ?? []), ...MODULES.single],
  forms: { ...MODULES.forms, ...rules.forms },
  children: { ...MODULES.children, ...rules.children },
});

/** Apple, among others, compares a namespace letter by letter, and ignores the elements of one that is misspelt. */
export function checkNamespaces({ attributes, place }: Element, { report }: Context): void {
  for (const prefix of ["atom", "content", "itunes", "media"] as const) {
    const [given, right] = [attributes[`xmlns:${prefix}`], NAMESPACES[prefix]];
    if (given === undefined || given === right) continue;
    report("wrong-namespace", place, `The prefix ${prefix} stands for ${quote(given)}. Write ${right}.`);
  }
}
