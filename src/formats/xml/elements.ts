import { checkDepth } from "../limits.js";
import type { Name, Scope } from "./namespaces.js";
import type { Attributes, Source, StartTag } from "./source.js";

/**
 * An element, as a stretch of the source. Only the root, the channel and the entries are divided into children
 * at once. Any other element is taken whole, so that HTML inside it cannot disturb the feed around it.
 */
export interface Element {
  source: Source;
  /** As written. */
  tagName: string;
  name: Name;
  attributes: Attributes | undefined;
  scope: Scope;
  parent: Element | undefined;
  /** Where its start tag begins. */
  at: number;
  /** Where its content begins and ends. */
  start: number;
  end: number;
  /** Whether its content has a `<`. */
  hasMarkup: boolean;
  children: Element[] | undefined;
}

const FRAMES = /^(?:[^:]*:)?(?:item|entry|channel|items|feed|rss|rdf)$/i;
// Where an element lacks its end tag, it ends before the first tag that belongs to a feed rather than to HTML.
const FEED_TAG =
  /^(?:title|link|description|guid|id|pubdate|published|updated|author|category|enclosure|comments|content|summary|language|lastbuilddate|image|item|entry|\w{2,}:.+)$/i;

export const isEntry = ({ name }: Element): boolean =>
  name.key === "item" || name.key === "entry" || name.key === "atom:entry";

export function createElement(source: Source, tag: StartTag, at: number, outer: Scope, parent?: Element): Element {
  const { name: tagName, attributes, end } = tag;
  const scope = outer.within(attributes);
  const name = scope.resolve(tagName);
  if (name.uri === undefined && name.prefix && name.prefix !== "xml") source.repairs.note("undeclared-prefix", at);
  return {
    source,
    tagName,
    name,
    attributes,
    scope,
    parent,
    at,
    start: end,
    end,
    hasMarkup: false,
    children: undefined,
  };
}

/** Reads the elements of a stretch of the source in order, and repairs their nesting. */
class Reader {
  private readonly text: string;
  /** The open root, channel and entry. */
  private readonly open: Element[];
  /** Before this offset an end tag is known to be missing; each stretch is searched for one only once. */
  private brokenUntil = 0;

  constructor(
    private readonly source: Source,
    private readonly top: Element,
    private readonly limit: number,
    private readonly isDocument: boolean,
  ) {
    this.text = source.text;
    this.open = [top];
    top.children = [];
  }

  /** Gives the offset just past the top element's end tag, or -1 where there is none. */
  read(): number {
    const { source, text, open } = this;
    let position = this.top.start;
    let unfinished = false;
    while (open.length > 0) {
      const at = text.indexOf("<", position);
      if (at < 0 || at >= this.limit) break;
      const next = text.charCodeAt(at + 1);
      if (next === 47) position = this.endTag(at);
      else if (next === 33 || next === 63) position = this.section(at);
      else position = this.element(at);
      if (position < 0) {
        unfinished = !`</${this.top.tagName}`.startsWith(text.slice(at).trimEnd()) || next !== 47;
        break;
      }
    }
    if (open.length === 0) return position;
    if (!this.isDocument) return -1;
    source.repairs.note(unfinished || open.length > 1 ? "truncated" : "unclosed-root", text.length);
    const last = open.at(-1);
    if (last && isEntry(last)) last.parent?.children?.pop();
    return -1;
  }

  private section(at: number): number {
    const end = this.source.skipSection(at);
    if (end >= 0 || !this.endsWhole()) return end;
    this.source.repairs.note("unclosed-section", at);
    return at + 2;
  }

  private endsWhole(): boolean {
    return !this.isDocument || this.source.find(`</${this.top.tagName}`, this.top.start) >= 0;
  }

  private endTag(at: number): number {
    const { source, text } = this;
    const nameEnd = source.nameEnd(at + 2);
    if (nameEnd === text.length) return -1;
    const depth = this.depthOf(text.slice(at + 2, nameEnd));
    if (depth < 0) source.repairs.note("stray-end-tag", at);
    else this.closeTo(depth, depth + 1);
    return text.charCodeAt(nameEnd) === 62 ? nameEnd + 1 : nameEnd;
  }

  private depthOf(tagName: string): number {
    if (!this.isDocument) return -1;
    let depth = this.open.length - 1;
    while (depth >= 0 && !sameName(this.open[depth]?.tagName ?? "", tagName)) depth--;
    return depth;
  }

  private closeTo(depth: number, expected: number): void {
    const unclosed = this.open[expected];
    if (unclosed) this.source.repairs.note("unclosed-element", unclosed.at);
    while (this.open.length > depth) this.open.pop();
  }

  private element(at: number): number {
    const { source, open } = this;
    const tag = source.startTag(at);
    if (!tag) {
      if (source.find(">", at) < 0) return -1;
      source.repairs.note("bare-less-than", at);
      return at + 1;
    }
    let parent = open[open.length - 1] ?? this.top;
    let element = createElement(source, tag, at, parent.scope, parent);
    const isStray = tag.selfClosing && isEntry(parent);
    const isFrame = this.isDocument && !isStray && (isEntry(element) || this.isChannel(element));
    if (isFrame) {
      if (open.length > 1 && (isEntry(parent) || !isEntry(element))) {
        const depth = isEntry(element) ? open.length - 1 : 1;
        this.closeTo(depth, depth);
        parent = open[depth - 1] ?? this.top;
        element = createElement(source, tag, at, parent.scope, parent);
      }
      if (!isEntry(element)) element.name = { ...element.name, prefix: "", key: "channel" };
      element.scope = element.scope.owning(element.name);
      element.children = [];
      if (!tag.selfClosing) open.push(element);
    }
    const end = isFrame || tag.selfClosing ? tag.end : this.takeWhole(element, isEntry(parent));
    if (end >= 0) parent.children?.push(element);
    return end;
  }

  private isChannel({ name, tagName }: Element): boolean {
    return name.key === "channel" || (tagName === "channel" && this.open.length === 1);
  }

  /** Finds where an element's content ends. Gives the offset to go on from, or -1 where the document ends first. */
  private takeWhole(element: Element, inEntry: boolean): number {
    const { source, text, limit } = this;
    const { tagName, start } = element;
    let sameNames = 0;
    let entries = 0;
    let firstFeedTag = -1;
    let at = text.indexOf("<", start);
    for (let position = start; at >= 0 && at < limit; at = text.indexOf("<", position)) {
      const next = text.charCodeAt(at + 1);
      if (next === 33) {
        element.hasMarkup = true;
        position = this.innerSection(at, tagName);
        if (position < 0) return -1;
        continue;
      }
      const closing = next === 47;
      const nameStart = at + (closing ? 2 : 1);
      position = source.nameEnd(nameStart);
      const name = text.slice(nameStart, position);
      if (sameName(name, tagName)) {
        if (closing && sameNames-- === 0) {
          element.end = at;
          if (position === text.length) return -1;
          return text.charCodeAt(position) === 62 ? position + 1 : position;
        }
        if (!closing && text.charCodeAt(source.find(">", position) - 1) !== 47) checkDepth(++sameNames);
      }
      element.hasMarkup = true;
      if (name.length < 2 || (closing && name.length < 3)) continue;
      if (!closing && firstFeedTag < 0 && FEED_TAG.test(name)) {
        firstFeedTag = at;
        if (at < this.brokenUntil && !this.endsSoon(element)) break;
      }
      if (!this.isDocument || !FRAMES.test(name)) continue;
      if (closing) {
        if (entries > 0 && this.depthOf(name) === this.open.length - 1) entries--;
        else if (this.depthOf(name) >= 0) break;
      } else if (/^(?:item|entry)$/i.test(name)) {
        if (!inEntry) break;
        entries++;
      }
    }
    if (at < 0 || at >= limit) {
      if (this.isDocument && !this.endsWhole()) return -1;
      at = limit;
    }
    source.repairs.note("unclosed-element", element.at);
    this.brokenUntil = Math.max(this.brokenUntil, at);
    element.end = firstFeedTag < 0 ? at : firstFeedTag;
    return element.end;
  }

  /** Whether a sound element, such as a `media:group`, stands in a broken stretch. */
  private endsSoon({ tagName, start }: Element): boolean {
    const ahead = this.text.slice(start, Math.min(start + 2000, this.brokenUntil));
    const close = ahead.indexOf(`</${tagName}>`);
    return close >= 0 && !ahead.slice(0, close).includes(`<${tagName}`);
  }

  /** Skips a CDATA section or comment in an element. One that was never closed ends with the element. */
  private innerSection(at: number, tagName: string): number {
    const { source, text } = this;
    const end = source.skipSection(at);
    const isCdata = text.charCodeAt(at + 2) === 91;
    if (end >= 0 && isCdata) {
      // A section that runs into the opening of another has lost its end, unless it is one of a split pair.
      const opener = source.find("[CDATA[", at + 9);
      if (opener < 0 || opener > end || text.startsWith("<![CDATA[", end)) return end;
      const close = text.slice(at, opener).indexOf(`</${tagName}>`);
      if (close < 0) return end;
      source.repairs.note("unclosed-section", at);
      return at + close;
    }
    if (end >= 0 || !this.endsWhole()) return end;
    source.repairs.note("unclosed-section", at);
    return at + 2;
  }
}

const sameName = (a: string, b: string): boolean =>
  a === b || (a.length === b.length && a.toLowerCase() === b.toLowerCase());

/** Reads a document from its root's start tag on. Gives the offset past the root, or -1 where it never ends. */
export const readDocument = (root: Element): number =>
  new Reader(root.source, root, root.source.text.length, true).read();

const NONE: readonly Element[] = [];

export function childrenOf(element: Element): readonly Element[] {
  if (!element.children && element.hasMarkup) new Reader(element.source, element, element.end, false).read();
  return element.children ?? NONE;
}
