// Divides a document into elements, and repairs their nesting.
import { checkCount, checkDepth } from "../limits.js";
import { type Attributes, spells } from "./attributes.js";
import type { Name, Scope } from "./namespaces.js";
import { isNamePart, type Source } from "./source.js";
import { type StartTag, skipSpace } from "./tag.js";

/**
 * An element, as a stretch of the source. Only the root, the channel and the entries are divided into children
 * at once. Any other element is taken whole, so that HTML inside it cannot disturb the feed around it.
 */
export interface Element {
  source: Source;
  name: Name;
  attributes: Attributes | undefined;
  scope: Scope;
  /** Where its start tag begins. */
  at: number;
  /** Where its content begins and ends. */
  start: number;
  end: number;
  /** Whether its content has a `<`. */
  hasMarkup: boolean;
  /** Whether its content was one CDATA section, whose inside `start` and `end` then mark. */
  isCdata: boolean;
  children: Element[] | undefined;
}

const FRAMES = /^(?:[^:]*:)?(?:item|entry|channel|items|feed|rss|rdf)$/i;
// Where an element lacks its end tag, it ends before the first tag that belongs to a feed rather than to HTML.
const FEED_TAG =
  /^(?:title|link|description|guid|id|pubdate|published|updated|author|category|enclosure|comments|content|summary|language|lastbuilddate|subtitle|tagline|copyright|rights|generator|webmaster|managingeditor|contributor|docs|ttl|url|image|item|entry|\w{2,}:.+)$/i;
/** Either of those two. Most tags are neither, and need only this test. */
const TELLING = new RegExp(`${FEED_TAG.source}|${FRAMES.source}`, "i");

export const isEntry = ({ name }: Element): boolean =>
  name.key === "item" || name.key === "entry" || name.key === "atom:entry";

/** An element's content as it stands in the document. */
export const writtenIn = ({ source, start, end }: Element): string => source.text.slice(start, end);

export function createElement(source: Source, tag: StartTag, at: number, outer: Scope): Element {
  const { attributes, end } = tag;
  const scope = outer.within(attributes);
  const name = scope.resolve(source.text, at + 1, tag.nameEnd);
  if (name.uri === undefined && name.prefix) source.repairs.note("undeclared-prefix", at);
  return {
    source,
    name,
    attributes,
    scope,
    at,
    start: end,
    end,
    hasMarkup: false,
    isCdata: false,
    children: undefined,
  };
}

/** Takes each entry once it is whole, so that its elements need not be kept. */
type OnEntry = (entry: Element) => void;

/** Reads the elements of a stretch of the source in order, and repairs their nesting. */
class Reader {
  private readonly text: string;
  /** The open root, channel and entry. */
  private readonly open: Element[];
  /** Before this offset an end tag is known to be missing; each stretch is searched for one only once. */
  private brokenUntil = 0;
  private readonly isDocument: boolean;

  constructor(
    private readonly source: Source,
    private readonly top: Element,
    private readonly limit: number,
    private readonly onEntry?: OnEntry,
  ) {
    this.isDocument = onEntry !== undefined;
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
      const at = source.nextTag(position);
      if (at < 0 || at >= this.limit) break;
      const next = text.charCodeAt(at + 1);
      if (next === 47) position = this.endTag(at);
      else if (next === 33 || next === 63) position = this.section(at);
      else position = this.element(at);
      if (position < 0) {
        unfinished = !`</${this.top.name.written}`.startsWith(text.slice(at).trimEnd()) || next !== 47;
        break;
      }
    }
    if (open.length === 0) return position;
    if (!this.isDocument) return -1;
    source.repairs.note(unfinished || open.length > 1 ? "truncated" : "unclosed-root", text.length);
    return -1;
  }

  private section(at: number, end = this.source.skipSection(at)): number {
    if (end >= 0 || !this.endsWhole(at)) return end;
    this.source.repairs.note("unclosed-section", at);
    return at + 2;
  }

  /** Whether the end tag of the root is still to come. */
  private endsWhole(from: number): boolean {
    return !this.isDocument || this.source.find(`</${this.top.name.written}`, from) >= 0;
  }

  private endTag(at: number): number {
    const { source, text } = this;
    const nameEnd = source.nameEnd(at + 2);
    if (nameEnd === text.length) return -1;
    const depth = this.depthOf(at + 2);
    if (depth < 0) source.repairs.note("stray-end-tag", at);
    else this.closeTo(depth, depth + 1);
    return text.charCodeAt(nameEnd) === 62 ? nameEnd + 1 : nameEnd;
  }

  /** Which open element has the name that stands at `start`, or -1. */
  private depthOf(start: number): number {
    let depth = this.isDocument ? this.open.length - 1 : -1;
    while (depth >= 0 && !this.hasName(start, this.open[depth] ?? this.top)) depth--;
    return depth;
  }

  private hasName(start: number, { name: { written } }: Element): boolean {
    return spells(this.text, start, written) && !isNamePart(this.text.charCodeAt(start + written.length));
  }

  private closeTo(depth: number, expected: number): void {
    const { open } = this;
    if (expected < open.length) this.source.repairs.note("unclosed-element", open[expected]?.at ?? 0);
    while (open.length > depth) {
      const closed = open.pop();
      if (closed && isEntry(closed)) this.onEntry?.(closed);
    }
  }

  private element(at: number): number {
    const { source, open } = this;
    const tag = source.startTag(at);
    if (!tag) {
      if (source.find(">", at) < 0) return -1;
      source.repairs.note("bare-less-than", at);
      return at + 1;
    }
    const parent = open[open.length - 1] ?? this.top;
    const element = createElement(source, tag, at, parent.scope);
    if (this.isDocument && !tag.selfClosing && (isEntry(element) || (this.isChannel(element) && !isEntry(parent)))) {
      this.openFrame(tag, at, isEntry(element));
      return tag.end;
    }
    const end = tag.selfClosing ? tag.end : (this.takeSimple(element) ?? this.takeWhole(element, isEntry(parent)));
    if (end >= 0) checkCount(parent.children?.push(element) ?? 0);
    return end;
  }

  /** Opens an entry or a channel. Neither nests, so one that is still open has lost its end tag. */
  private openFrame(tag: StartTag, at: number, opensEntry: boolean): void {
    const { open, top } = this;
    const depth = opensEntry && open[1] && !isEntry(open[1]) ? 2 : 1;
    this.closeTo(depth, depth);
    const frame = createElement(this.source, tag, at, (open[depth - 1] ?? top).scope);
    frame.scope = frame.scope.owning(frame.name.uri);
    frame.children = [];
    open.push(frame);
    if (opensEntry) return;
    frame.name = { ...frame.name, prefix: "", key: "channel" };
    checkCount(top.children?.push(frame) ?? 0);
  }

  /** Takes an element whose content is text or one CDATA section, as nearly all is. Gives the offset past it. */
  private takeSimple(element: Element): number | undefined {
    const { source, text } = this;
    let { start } = element;
    let end = source.nextTag(start);
    let close = end;
    const isCdata = text.charCodeAt(end + 1) === 33;
    if (isCdata) {
      if (!source.isCdata(end) || skipSpace(text, start) !== end) return undefined;
      start = end + 9;
      const past = this.innerSection(end, element);
      if (past < start + 3 || !spells(text, past - 3, "]]>")) return undefined;
      end = past - 3;
      close = skipSpace(text, past);
    }
    const past = close + element.name.written.length + 3;
    if (close < 0 || past > this.limit || text.charCodeAt(past - 1) !== 62 || text.charCodeAt(close + 1) !== 47)
      return undefined;
    if (text.charCodeAt(close) !== 60 || !spells(text, close + 2, element.name.written)) return undefined;
    element.start = start;
    element.end = end;
    element.isCdata = isCdata;
    return past;
  }

  private isChannel({ name }: Element): boolean {
    return name.key === "channel" || (name.written === "channel" && this.open.length === 1);
  }

  /** Finds where an element's content ends. Gives the offset to go on from, or -1 where the document ends first. */
  private takeWhole(element: Element, inEntry: boolean): number {
    const { source, text, limit } = this;
    const { start } = element;
    let sameNames = 0;
    let entries = 0;
    /** The roots and channels that are open inside it, as where an entry quotes another feed. */
    let quoted: Map<string, number> | undefined;
    let firstFeedTag = -1;
    let ownEnd = -1;
    let at = source.nextTag(start);
    let position = start;
    for (; at >= 0 && at < limit; at = source.nextTag(position)) {
      const next = text.charCodeAt(at + 1);
      if (next === 33) {
        element.hasMarkup = true;
        position = this.innerSection(at, element);
        if (position < 0) return -1;
        continue;
      }
      const closing = next === 47;
      const nameStart = at + (closing ? 2 : 1);
      position = source.nameEnd(nameStart);
      if (this.hasName(nameStart, element)) {
        if (closing && sameNames-- === 0) {
          element.end = at;
          if (position === text.length) return -1;
          return text.charCodeAt(position) === 62 ? position + 1 : position;
        }
        if (closing && ownEnd < 0) ownEnd = at;
        if (!closing && text.charCodeAt(source.find(">", position) - 1) !== 47) checkDepth(++sameNames);
      }
      element.hasMarkup = true;
      if (position - nameStart < 2) continue;
      const name = text.slice(nameStart, position);
      if (!TELLING.test(name)) continue;
      const isMention =
        element.name.key === "title" && ownEnd < 0 && this.hasName(nameStart, element) && at >= this.brokenUntil;
      if (!closing && firstFeedTag < 0 && !isMention && FEED_TAG.test(name)) {
        firstFeedTag = at;
        if (at < this.brokenUntil && !this.endsSoon(element)) break;
      }
      if (!this.isDocument || !FRAMES.test(name)) continue;
      const quotes = quoted?.get(name) ?? 0;
      if (closing) {
        const depth = this.depthOf(nameStart);
        if (quotes > 0) quoted?.set(name, quotes - 1);
        else if (entries > 0 && depth === this.open.length - 1) entries--;
        // An end tag with words after it is one that the text speaks of.
        else if (depth === 0 || (depth > 0 && !/^>[^<]*\p{L}/u.test(text.slice(position, position + 20)))) break;
      } else if (/^(?:item|entry)$/i.test(name)) {
        if (!inEntry) break;
        entries++;
      } else if (!/item$|entry$/i.test(name)) quoted = (quoted ?? new Map()).set(name, quotes + 1);
    }
    if (at < 0 || at >= limit) {
      if (!this.endsWhole(position)) return -1;
      at = limit;
    }
    source.repairs.note("unclosed-element", element.at);
    this.brokenUntil = Math.max(this.brokenUntil, at);
    element.end = firstFeedTag < 0 ? at : firstFeedTag;
    // As in "<title>The <title> tag</title>".
    if (ownEnd >= 0) element.end = Math.min(element.end, ownEnd);
    return element.end;
  }

  /** Whether a sound element, such as a `media:group`, stands in a broken stretch. */
  private endsSoon({ name: { written: tagName }, start }: Element): boolean {
    const ahead = this.text.slice(start, Math.min(start + 2000, this.brokenUntil));
    const close = ahead.indexOf(`</${tagName}>`);
    return close >= 0 && !ahead.slice(0, close).includes(`<${tagName}`);
  }

  /** Skips a CDATA section or comment in an element. One that was never closed ends with the element. */
  private innerSection(at: number, { name }: Element): number {
    const { source, text } = this;
    const end = source.skipSection(at);
    const isCdata = text.charCodeAt(at + 2) === 91;
    if (end >= 0 && isCdata) {
      // A section that runs into the opening of another has lost its end, unless it is one of a split pair.
      const opener = source.find("[CDATA[", at + 9);
      if (opener < 0 || opener > end || text[opener - 1] !== "!" || text.startsWith("<![CDATA[", end)) return end;
      const close = text.slice(at, opener).indexOf(`</${name.written}>`);
      if (close < 0) return end;
      source.repairs.note("unclosed-section", at);
      return at + close;
    }
    return this.section(at, end);
  }
}

/** Reads a document from its root's start tag on. Gives the offset past the root, or -1 where it never ends. */
export const readDocument = (root: Element, onEntry: OnEntry): number =>
  new Reader(root.source, root, root.source.text.length, onEntry).read();

const NONE: readonly Element[] = [];

export function childrenOf(element: Element): readonly Element[] {
  if (!element.children && element.hasMarkup) new Reader(element.source, element, element.end).read();
  return element.children ?? NONE;
}
