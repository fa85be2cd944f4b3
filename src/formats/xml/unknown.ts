// Keeps the elements that the model has no place for, so that they can be written back.
import { FeedError } from "../errors.js";
import type { UnknownElement } from "../model.js";
import { compact, toBoolean } from "../values.js";
import { textOf } from "./content.js";
import { childrenOf, type Element } from "./elements.js";
import { attribute, rdfAttribute } from "./fields.js";

// Each level reads its content again, so this stays well below the limit for documents.
const DEEPEST = 32;

const keys = (byPrefix: Record<string, string>): string[] =>
  Object.entries(byPrefix).flatMap(([prefix, names]) => names.split(/\s+/).map((name) => prefix + name));

const IN_BOTH = keys({
  "": `title link description language copyright managingeditor webmaster pubdate lastbuilddate category generator
    docs cloud ttl image rating textinput skiphours skipdays items author comments enclosure guid source id updated
    published modified issued created subtitle tagline rights icon logo contributor summary content newlocation`,
  "atom:": `title link id updated published subtitle rights icon logo author contributor category summary content
    source generator`,
  "dc:": `title creator contributor subject description date rights publisher identifier type format source
    relation coverage`,
  "dcterms:": "modified issued created",
  "itunes:": "author subtitle summary image explicit block keywords category",
  "media:": "category",
  "podcast:": "person",
});

const IN_FEED = keys({
  "dc:": "language",
  "fh:": "complete archive",
  "itunes:": "type owner complete new-feed-url",
  "podcast:": "guid locked medium funding",
  "redirect:": "newfeedlocation",
  "sy:": "updateperiod updatefrequency updatebase",
});
const IN_ENTRY = keys({
  "content:": "encoded",
  "enc:": "enclosure",
  "itunes:": "title duration season episode episodetype",
  "media:": "title description thumbnail",
  "podcast:": "season episode chapters transcript soundbite",
  "yt:": "videoid channelid",
});

/** The elements that have a place in the model. */
const MODELLED = { feed: new Set([...IN_BOTH, ...IN_FEED]), entry: new Set([...IN_BOTH, ...IN_ENTRY]) };

const MODELLED_LINKS = {
  feed: /^(?:alternate|self|hub|first|last|next|prev|previous|current|prev-archive|next-archive)$/i,
  entry: /^(?:alternate|enclosure|replies)$/i,
};

/** Attributes that the model lacks, of elements whose text it holds. */
const EXTRAS = new Map([
  ["podcast:locked", "owner"],
  ["podcast:season", "name"],
  ["podcast:episode", "display"],
]);

type Level = keyof typeof MODELLED;

function isModelled(element: Element, level: Level): boolean {
  const { key } = element.name;
  if (key === "link" || key === "atom:link")
    return MODELLED_LINKS[level].test(attribute(element, "rel") ?? "alternate");
  if (key === "podcast:updatefrequency") return toBoolean(rdfAttribute(element, "complete")) === true;
  const extra = EXTRAS.get(key);
  return MODELLED[level].has(key) && !(extra && attribute(element, extra));
}

/** The elements that the model has no place for, or holds only in part, as plain trees. */
export const readUnknown = (elements: readonly Element[], level: Level = "entry"): UnknownElement[] =>
  elements.filter((element) => !isModelled(element, level)).map((element) => toTree(element, 1));

function toTree(element: Element, depth: number): UnknownElement {
  if (depth > DEEPEST) throw new FeedError("too-deep", `An unknown element nests more than ${DEEPEST} levels deep.`);
  const children = contentOf(element, depth);
  return compact({
    name: element.name.written,
    namespace: element.name.uri || undefined,
    attributes: attributesOf(element),
    text: children.length > 0 ? undefined : textOf(element),
    children,
  });
}

/** With a declaration for each prefix that they use, since the tree leaves the document that declared it. */
function attributesOf({ attributes, scope }: Element): Record<string, string> {
  const pairs = attributes?.names.flatMap((name, index) => {
    const pair = [name, attributes.values[index] ?? ""];
    const prefix = /^(?!xml(?:ns)?:)([^:]+):/.exec(name)?.[1];
    const uri = prefix && scope.resolve(name, 0, name.length).uri;
    return uri ? [pair, [`xmlns:${prefix}`, uri]] : [pair];
  });
  return Object.fromEntries(pairs ?? []);
}

/** The child elements. Where text stands among them, each run of it is a child named `#text`. */
function contentOf(element: Element, depth: number): UnknownElement[] {
  const children = childrenOf(element);
  if (children.length === 0) return [];
  const content: UnknownElement[] = [];
  let isMixed = false;
  let position = element.start;
  const addText = (end: number) => {
    const written = element.source.text.slice(position, end);
    const start = position + (/^(?:\]\]>\s*)?<\/[^<>]*>/.exec(written)?.[0].length ?? 0);
    if (start >= end) return;
    const words = textOf({ ...element, start, end, children: undefined });
    const space = (at: number) => (/\s/.test(element.source.text.charAt(at)) ? " " : "");
    isMixed ||= words !== undefined;
    const text = words ? space(start) + words + space(end - 1) : space(start);
    content.push({ name: "#text", attributes: {}, text, children: [] });
  };
  for (const child of children) {
    addText(child.at);
    content.push(toTree(child, depth + 1));
    position = child.end;
  }
  addText(element.end);
  return isMixed ? content : content.filter(({ name }) => name !== "#text");
}
