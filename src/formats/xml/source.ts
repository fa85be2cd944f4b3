import { decodeXML } from "entities/decode";
import { QuoteType, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { decodeReferences, findControl, withoutControls } from "../characters.js";
import { Repairs } from "../repairs.js";
import { Attributes, spells } from "./attributes.js";

export interface StartTag {
  /** Where its name ends. */
  nameEnd: number;
  attributes: Attributes | undefined;
  selfClosing: boolean;
  /** Just past the `>`. */
  end: number;
}

// Anything but XML's own five entities and the character references that need no repair.
const NEEDS_CARE =
  /&(?![lg]t;|amp;|quot;|apos;|#(?:0?(?:10|3[2-9]|[4-9]\d)|1[6-9]\d|[2-9]\d\d|[1-9]\d{3});|#x(?:A|[2-7a-fA-F]\w|2\w{3});)/;
const WELL_QUOTED = /^<[^\s>]+(?:\s+[^\s<>="']+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*\/?>$/;
const NOT_XML = /&(?![lg]t;|amp;|quot;|apos;|#\d+;|#x[\da-fA-F]+;)(\w{1,32};)?/;

const LONGEST_NAME = 256;

const isNameStart = (code: number): boolean =>
  ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || (code >= 0xc0 && code < 0xfeff);

export const isNamePart = (code: number): boolean => isNameStart(code) || (code >= 45 && code <= 58 && code !== 47);

/** Quotes each value afresh, taking it to run up to the next attribute. */
const requote = (tag: string): string =>
  tag
    .split(/\s(?=[\w:.-]{1,50}=["'])/)
    .map((part) =>
      part.trim().replace(/=["']?(.*?)["']?$/s, (_, value: string) => `="${value.replaceAll('"', "&quot;")}"`),
    )
    .join(" ");

/** Gathers one start tag from htmlparser2's tokens. */
class TagTokens implements TokenizerCallbacks {
  private readonly tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, this);
  private text = "";
  private value = "";
  private length = 0;
  attributes = new Attributes();
  allQuoted = true;

  /** Gives the length of the tag at the start of `text`, or 0 where it does not end. */
  read(text: string): number {
    this.text = text;
    this.length = 0;
    this.attributes = new Attributes();
    this.allQuoted = true;
    this.tokenizer.write(text);
    this.tokenizer.reset();
    this.text = this.value = "";
    return this.length;
  }

  onattribname(start: number, end: number): void {
    this.attributes.names.push(this.text.slice(start, end));
    this.value = "";
  }
  onattribdata(start: number, end: number): void {
    this.value = this.text.slice(start, end);
  }
  onattribend(quote: QuoteType, end: number): void {
    const isQuoted = quote === QuoteType.Double || quote === QuoteType.Single;
    this.allQuoted &&= isQuoted;
    // In `<a b=c/>` the slash closes the tag.
    this.attributes.values.push(
      !isQuoted && this.text.startsWith("/>", end - 1) ? this.value.slice(0, -1) : this.value,
    );
  }
  onopentagend(end: number): void {
    this.length = end + 1;
    this.tokenizer.pause();
  }
  onselfclosingtag(end: number): void {
    this.onopentagend(end);
  }
  onattribentity(): void {}
  oncdata(): void {}
  onclosetag(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onopentagname(): void {}
  onprocessinginstruction(): void {}
  ontext(): void {}
  ontextentity(): void {}
}

/**
 * The text of an XML document, read a tag at a time. Most of a feed is text between tags, which callers jump over
 * with `indexOf`; that is many times faster than tokenizing it.
 */
export class Source {
  readonly text: string;
  readonly repairs = new Repairs();
  private readonly tokens = new TagTokens();
  private readonly searches = new Map<string, { from: number; found: number }>();

  constructor(decoded: string) {
    const text = decoded.includes("\r") ? decoded.replace(/\r\n?/g, "\n") : decoded;
    const control = findControl(text);
    if (control >= 0) this.repairs.note("control-character", control);
    this.text = control < 0 ? text : withoutControls(text);
    const replaced = this.text.indexOf("\ufffd");
    if (replaced >= 0) this.repairs.note("bad-encoding", replaced);
  }

  /** `indexOf` that remembers its last answer, so that an end which never comes is looked for only once. */
  find(needle: string, from: number): number {
    let last = this.searches.get(needle);
    if (!last) {
      last = { from, found: this.text.indexOf(needle, from) };
      this.searches.set(needle, last);
    } else if (from < last.from || (last.found >= 0 && from > last.found)) {
      last.from = from;
      last.found = this.text.indexOf(needle, from);
    }
    return last.found;
  }

  /** Where the name that starts at `start` ends. */
  nameEnd(start: number): number {
    let end = start;
    while (isNamePart(this.text.charCodeAt(end))) end++;
    return end;
  }

  isCdata(at: number): boolean {
    return spells(this.text, at, "<![CDATA[");
  }

  /** Just past the comment, CDATA section, declaration or instruction at `at`; -1 where it never ends. */
  skipSection(at: number): number {
    let closer = ">";
    if (this.isCdata(at)) closer = "]]>";
    else if (this.text.startsWith("<!--", at)) closer = "-->";
    const close = this.find(closer, at + 2);
    return close < 0 ? -1 : close + closer.length;
  }

  /** The start tag at `at`, or undefined where the `<` starts none. */
  startTag(at: number): StartTag | undefined {
    const { text } = this;
    if (!isNameStart(text.charCodeAt(at + 1))) return undefined;
    const nameEnd = this.nameEnd(at + 1);
    if (nameEnd - at > LONGEST_NAME) return undefined;
    const next = text.charCodeAt(nameEnd);
    if (next === 62) return { nameEnd, attributes: undefined, selfClosing: false, end: nameEnd + 1 };
    if (next > 32 && next !== 47) return undefined;

    // XML allows no "<" in a tag, and stopping there keeps a lost quote from swallowing the document.
    const limit = text.indexOf("<", nameEnd);
    const stretch = text.slice(at, limit < 0 ? text.length : limit);
    let length = this.tokens.read(stretch);
    if (length === 0) length = this.readBrokenTag(at, stretch);
    // A quote inside a value, or a lost one, leaves stray words among the attributes.
    else if (!this.tokens.allQuoted && this.tokens.attributes.names.some((name) => /["']/.test(name)))
      this.readRequoted(stretch.slice(0, length));
    if (length === 0) return undefined;
    const { attributes, allQuoted } = this.tokens;
    if (!allQuoted) this.repairs.note("bad-attribute", at);
    if (!allQuoted || stretch.includes("&"))
      attributes.values.forEach((value, index, values) => {
        values[index] = this.decode(value, at);
      });
    return { nameEnd, attributes, selfClosing: text.charCodeAt(at + length - 2) === 47, end: at + length };
  }

  /** Reads a tag that has HTML in a value, or that has lost a quote or its `>`. Gives its length, or 0. */
  private readBrokenTag(at: number, stretch: string): number {
    const { text, tokens } = this;
    let length = tokens.read(text.slice(at, at + Math.min(stretch.length * 32, 65_536)));
    if (length === 0 || !WELL_QUOTED.test(text.slice(at, at + length))) {
      length = stretch.lastIndexOf(">") + 1;
      const lostItsEnd =
        length === 0 && at + stretch.length < text.length && /["']\s*\/?\s*$/.test(stretch.slice(-200));
      if (lostItsEnd) length = stretch.trimEnd().length + (stretch.trimEnd().endsWith("/") ? 1 : 0);
      if (length === 0) return 0;
      length = Math.min(length, stretch.length);
      this.readRequoted(stretch.slice(0, length));
    }
    tokens.allQuoted = false;
    return length;
  }

  private readRequoted(tag: string): void {
    this.tokens.read(`${requote(tag.trimEnd().replace(/\/?>?$/, ""))}>`);
    this.tokens.allQuoted = false;
  }

  /** Decodes the entities of text that stands at `at`. */
  decode(written: string, at: number): string {
    if (!written.includes("&")) return written;
    if (!NEEDS_CARE.test(written)) return decodeXML(written);
    const fault = NOT_XML.exec(written);
    if (fault) this.repairs.note(fault[1] ? "undeclared-entity" : "bare-ampersand", at + fault.index);
    return decodeReferences(written);
  }
}
