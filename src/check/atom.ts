import { ANY, checkElement, MEDIA_TYPE, type Rules } from "./elements.js";
import type { Context } from "./finding.js";
import type { Ids } from "./ids.js";
import { withModules } from "./modules.js";
import { child, childrenNamed, type Element, XHTML } from "./tree.js";

const PERSON: Rules = { required: ["name"], single: ["name", "email", "uri"], mailboxes: ["email"] };
const TEXT: Rules = { choices: { "@type": ["text", "html", "xhtml"] } };

const TEXTS = ["title", "subtitle", "summary", "rights", "content"];

const PARTS_1 = {
  author: PERSON,
  contributor: PERSON,
  link: { required: ["@href"], numbers: { "@length": ANY }, forms: { "@type": MEDIA_TYPE } },
  category: { required: ["@term"] },
  title: TEXT,
  subtitle: TEXT,
  summary: TEXT,
  rights: TEXT,
};
const IN_BOTH = ["id", "title", "updated", "author", "contributor", "category", "link", "rights"];
const COMMON_1: Rules = {
  isContainer: true,
  required: ["id", "title", "updated"],
  single: ["id", "title", "subtitle", "updated", "published", "rights", "summary", "content", "source", "icon", "logo"],
  dates: { updated: "RFC 3339", published: "RFC 3339" },
};
const ENTRY_1 = withModules({
  ...COMMON_1,
  known: [...IN_BOTH, "published", "summary", "content", "source"],
  children: PARTS_1,
});
const ATOM_1 = withModules({
  ...COMMON_1,
  known: [...IN_BOTH, "subtitle", "generator", "icon", "logo", "entry"],
  children: { ...PARTS_1, entry: ENTRY_1 },
});

const PARTS_03 = { author: PERSON, contributor: PERSON, link: { required: ["@rel", "@type", "@href"] } };
const COMMON_03: Rules = {
  single: ["id", "title", "tagline", "modified", "issued", "created", "author", "summary"],
  dates: { modified: "W3C", issued: "ISO 8601", created: "W3C" },
};
const ATOM_03: Rules = {
  ...COMMON_03,
  required: ["@version", "title", "modified"],
  children: {
    ...PARTS_03,
    entry: { ...COMMON_03, required: ["id", "title", "issued", "modified"], children: PARTS_03 },
  },
};

const NAMESPACE = { "0.3": "http://purl.org/atom/ns#", "1.0": "http://www.w3.org/2005/Atom" };

const linksOf = (owner: Element, rel: string): Element[] =>
  childrenNamed(owner, "link").filter(({ attributes }) => (attributes.rel ?? "alternate") === rel);
const hasLink = (owner: Element, rel: string): boolean => linksOf(owner, rel).length > 0;

export function checkAtom(root: Element, parsedVersion: string, context: Context): Ids {
  const { report } = context;
  const version = parsedVersion === "0.3" ? "0.3" : "1.0";
  const format = `Atom ${version}`;
  const missing = ({ name, place }: Element, what: string, mend = "Add one.") =>
    report("missing-field", place, `<${name}> has no ${what}, which ${format} requires. ${mend}`);

  const namespace = NAMESPACE[version];
  if (root.namespace !== namespace) {
    report("unknown-version", root.place, `<feed> is not in the namespace of ${format}. Write xmlns="${namespace}".`);
  }
  checkElement(root, version === "0.3" ? ATOM_03 : ATOM_1, { ...context, format });
  const entries = childrenNamed(root, "entry");
  if (version === "1.0") checkModernFeed(root, entries, context);
  else if (!hasLink(root, "alternate")) missing(root, '<link rel="alternate">');
  const hasAuthor = child(root, "author") !== undefined;
  for (const entry of entries) {
    const content = version === "1.0" ? child(entry, "content") : undefined;
    if (!content && !hasLink(entry, "alternate")) {
      missing(entry, `${version === "1.0" ? "<content> or " : ""}<link rel="alternate">`);
    }
    if (content?.attributes.src && !child(entry, "summary")) missing(entry, "<summary> beside its <content src>");
    if (!hasAuthor && !child(entry, "author") && !child(child(entry, "source"), "author")) {
      missing(entry, "<author>", "Add one to it, or one to <feed>.");
    }
  }
  return { feed: child(root, "id"), entries: entries.flatMap((entry) => child(entry, "id") ?? []) };
}

function checkModernFeed(root: Element, entries: Element[], context: Context): void {
  const { report } = context;
  if (!hasLink(root, "self")) {
    const mend = 'Add <link rel="self" href="…"/> with its URL.';
    report("missing-self", root.place, `<feed> does not say where it is. ${mend}`);
  }
  for (const owner of [root, ...entries]) checkAlternates(owner, context);
  const fromFirstEntry = entries[0] ? root.children.slice(root.children.indexOf(entries[0])) : [];
  const late = fromFirstEntry.find(({ name }) => name !== "entry" && ATOM_1.known?.includes(name));
  if (late) report("misplaced-element", late.place, `<${late.name}> comes after an <entry>. Move it before them all.`);
}

export function checkXhtml(root: Element, { report }: Context): void {
  const texts = [root, ...childrenNamed(root, "entry")].flatMap((owner) => childrenNamed(owner, ...TEXTS));
  for (const { name, attributes, children, place } of texts) {
    const isWrapped = children.length === 1 && children[0]?.namespace === XHTML && /(?:^|:)div$/.test(children[0].name);
    if (attributes.type !== "xhtml" || isWrapped) continue;
    const mend = "Wrap its content in that.";
    report("missing-field", place, `<${name} type="xhtml"> must hold one <div xmlns="${XHTML}">. ${mend}`);
  }
}

function checkAlternates(owner: Element, { report }: Context): void {
  const message = `<${owner.name}> has another alternate <link> of this type and language. Remove one, or set its rel.`;
  const kinds = new Set<string>();
  for (const { attributes, place } of linksOf(owner, "alternate")) {
    const kind = `${attributes.type} ${attributes.hreflang}`;
    if (kinds.has(kind)) report("repeated-element", place, message);
    kinds.add(kind);
  }
}
