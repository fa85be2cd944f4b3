import { decodeXML } from "entities/decode";
import { QuoteType, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { CONTROLS, decodeReferences, withoutControls } from "../characters.js";
import { Repairs } from "../repairs.js";

/** By name in lower case. */
export type Attributes = ReadonlyMap<string, string>;

export interface StartTag {
  /** As written, with its prefix. */
  name: string;
  attributes: Attributes | undefined;
  selfClosing: boolean;
  /** Just past the `>`. */
  end: number;
}

const NOT_PREDEFINED = /&(?![lg]t;|amp;|quot;|apos;|#0?3[49];|#x(?:27|A);)/;
const NOT_XML = /&(?![lg]t;|amp;|quot;|apos;|#\d+;|#x[\da-fA-F]+;)(\w{1,32};)?/;

export const isNameStart = (code: number): boolean =>
  ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || (code >= 0xc0 && code < 0xfeff);

const isNamePart = (code: number): boolean => isNameStart(code) || (code >= 45 && code <= 58 && code !== 47);

/** Gathers one start tag from htmlparser2's tokens. */
class TagTokens implements TokenizerCallbacks {
  private readonly tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, this);
  private text = "";
  private name = "";
  private value = "";
  private valueAt = 0;
  private onAttribute: (name: string, value: string, at: number, quoted: boolean) => void = () => {};
  private length = 0;

  /** Gives the length of the tag at the start of `text`, or 0 where it does not end. */
  read(text: string, onAttribute: TagTokens["onAttribute"]): number {
    this.text = text;
    this.onAttribute = onAttribute;
    this.length = 0;
    this.tokenizer.write(text);
    this.tokenizer.reset();
    return this.length;
  }

  onattribname(start: number, end: number): void {
    this.name = this.text.slice(start, end);
    this.value = "";
    this.valueAt = end;
  }
  onattribdata(start: number, end: number): void {
    this.value = this.text.slice(start, end);
    this.valueAt = start;
  }
  onattribend(quote: QuoteType): void {
    this.onAttribute(this.name, this.value, this.valueAt, quote >= QuoteType.Single);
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
    const control = text.search(CONTROLS);
    if (control >= 0) this.repairs.note("control-character", control);
    this.text = control < 0 ? text : withoutControls(text);
    const replaced = this.text.indexOf("\ufffd");
    if (replaced >= 0) this.repairs.note("bad-encoding", replaced);
  }

  /** `indexOf` that remembers its last answer, so that an end which never comes is looked for only once. */
  find(needle: string, from: number): number {
    let last = this.searches.get(needle);
    if (!last || from < last.from || (last.found >= 0 && from > last.found)) {
      last = { from, found: this.text.indexOf(needle, from) };
      this.searches.set(needle, last);
    }
    return last.found;
  }

  /** Where the name that starts at `start` ends. */
  nameEnd(start: number): number {
    let end = start;
    while (isNamePart(this.text.charCodeAt(end))) end++;
    return end;
  }

  /** Just past the comment, CDATA section, declaration or instruction at `at`; -1 where it never ends. */
  skipSection(at: number): number {
    let closer = ">";
    if (this.text.startsWith("<![CDATA[", at)) closer = "]]>";
    else if (this.text.startsWith("<!--", at)) closer = "-->";
    const close = this.find(closer, at + 2);
    return close < 0 ? -1 : close + closer.length;
  }

  /** The start tag at `at`, or undefined where the `<` starts none. */
  startTag(at: number): StartTag | undefined {
    const { text } = this;
    if (!isNameStart(text.charCodeAt(at + 1))) return undefined;
    const nameEnd = this.nameEnd(at + 1);
    const name = text.slice(at + 1, nameEnd);
    const next = text.charCodeAt(nameEnd);
    if (next === 62) return { name, attributes: undefined, selfClosing: false, end: nameEnd + 1 };
    if (next > 32 && next !== 47) return undefined;

    const attributes = new Map<string, string>();
    let clean = true;
    const onAttribute = (key: string, value: string, offset: number, quoted: boolean) => {
      clean &&= quoted;
      const lower = key.toLowerCase();
      // In `<a b=c/>` the slash closes the tag.
      const written = !quoted && text.startsWith("/>", at + offset + value.length - 1) ? value.slice(0, -1) : value;
      if (!attributes.has(lower)) attributes.set(lower, this.decode(written, at + offset));
    };
    // XML allows no "<" in a tag, and stopping there keeps a lost quote from swallowing the document.
    const limit = text.indexOf("<", nameEnd);
    const stretch = text.slice(at, limit < 0 ? text.length : limit);
    let length = this.tokens.read(stretch, onAttribute);
    if (length === 0) {
      // Publishers do put HTML in values, though.
      length = this.tokens.read(text.slice(at, at + Math.min(stretch.length * 32, 4096)), () => {});
      const tag = text.slice(at, at + length);
      if (/^<[^\s>]+(?:\s+[^\s<>="']+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*\/?>$/.test(tag))
        this.tokens.read(tag, onAttribute);
      else {
        length = stretch.indexOf(">") + 1;
        if (length === 0) return undefined;
        this.tokens.read(`${stretch.slice(0, length).replace(/\/?>$/, "")}">`, onAttribute);
      }
      clean = false;
    }
    if (!clean) this.repairs.note("bad-attribute", at);
    return { name, attributes, selfClosing: text.charCodeAt(at + length - 2) === 47, end: at + length };
  }

  /** Decodes the entities of text that stands at `at`. */
  decode(written: string, at: number): string {
    if (!written.includes("&")) return written;
    if (!NOT_PREDEFINED.test(written)) return decodeXML(written);
    const fault = NOT_XML.exec(written);
    if (fault) this.repairs.note(fault[1] ? "undeclared-entity" : "bare-ampersand", at + fault.index);
    return decodeReferences(written);
  }
}
