import { FeedError } from "../errors.js";
import type { UnknownElement } from "../model.js";
import { compact } from "../values.js";
import { textOf } from "./content.js";
import { childrenOf, type Element } from "./elements.js";

// Each level reads its content again, so this stays well below the limit for documents.
const DEEPEST = 32;

/** The elements that have a place in the model, by prefix. */
const MODELLED = new Set(
  Object.entries({
    "": `title link description language copyright managingeditor webmaster pubdate lastbuilddate category generator
      docs cloud ttl image rating textinput skiphours skipdays items author comments enclosure guid source id updated
      published modified issued created subtitle tagline rights icon logo contributor summary content newlocation`,
    "atom:":
      "title link id updated published subtitle rights icon logo author contributor category summary content source",
    "content:": "encoded",
    "dc:": `title creator contributor subject description date language rights publisher identifier type format source
      relation coverage`,
    "dcterms:": "modified issued created",
    "fh:": "complete archive",
    "itunes:": `author subtitle summary image explicit block keywords type owner category title duration season episode
      episodetype complete new-feed-url`,
    "media:": "title description thumbnail category",
    "podcast:": "guid locked medium funding person season episode chapters transcript soundbite",
    "sy:": "updateperiod updatefrequency updatebase",
    "yt:": "videoid channelid",
  }).flatMap(([prefix, names]) => names.split(/\s+/).map((name) => prefix + name)),
);

/** The elements that the model has no place for, or holds only in part, as plain trees. */
export const readUnknown = (elements: readonly Element[]): UnknownElement[] =>
  elements.filter(({ name }) => !MODELLED.has(name.key)).map((element) => toTree(element, 1));

function toTree(element: Element, depth: number): UnknownElement {
  if (depth > DEEPEST) throw new FeedError("too-deep", `An unknown element nests more than ${DEEPEST} levels deep.`);
  const children = childrenOf(element).map((child) => toTree(child, depth + 1));
  return compact({
    name: element.name.written,
    namespace: element.name.uri || undefined,
    attributes: Object.fromEntries(
      element.attributes?.names.map((name, index) => [name, element.attributes?.values[index] ?? ""]) ?? [],
    ),
    text: children.length > 0 ? undefined : textOf(element),
    children,
  });
}
