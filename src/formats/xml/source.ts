import { decodeReferences, findControl, isOrdinary, withoutControls } from "../characters.js";
import { GARBLED } from "../decode.js";
import { Repairs } from "../repairs.js";
import { Resolver } from "../urls.js";
import { spells } from "./attributes.js";
import { decodeSound } from "./references.js";
import { NO_BREAK_SPACE, readRestOfTag, type StartTag, skipSpace } from "./tag.js";

const NOT_XML = /&(?![lg]t;|amp;|quot;|apos;|#\d+;|#x[\da-fA-F]+;)(\w{1,32};)?/;

const LONGEST_NAME = 256;

const isNameStart = (code: number): boolean =>
  ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || (code >= 0xc0 && code < 0xfeff);

export const isNamePart = (code: number): boolean => isNameStart(code) || (code >= 45 && code <= 58 && code !== 47);

const withLineFeeds = (text: string): string => text.replace(/\r\n/g, "\n").replaceAll("\r", "\n");

/**
 * The text of an XML document, read a tag at a time. Most of a feed is text between tags, which callers jump over
 * with `indexOf`; that is many times faster than tokenizing it.
 */
export class Source {
  readonly text: string;
  readonly repairs = new Repairs();
  readonly urls: Resolver;
  private readonly searches = new Map<string, { from: number; found: number }>();
  private searched = 0;
  private tag = -1;

  constructor(decoded: string) {
    const text = decoded.includes("\r") ? withLineFeeds(decoded) : decoded;
    this.text = text;
    this.urls = new Resolver(text.length, () => this.repairs.note("long-base", 0));
    if (isOrdinary(text)) return;
    const control = findControl(text);
    if (control >= 0) this.repairs.note("control-character", control);
    this.text = withoutControls(text);
    const replaced = this.text.indexOf(GARBLED);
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

  /** Where the next `<` is, or -1. A search costs more than a step over indentation, or than asking twice. */
  nextTag(from: number): number {
    if (from >= this.searched && from <= this.tag) return this.tag;
    const at = skipSpace(this.text, from);
    this.searched = from;
    this.tag = this.text.charCodeAt(at) === 60 ? at : this.text.indexOf("<", at);
    return this.tag;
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
    if (next > 32 && next !== 47 && next !== NO_BREAK_SPACE) return undefined;

    // XML allows no "<" in a tag, and stopping there keeps a lost quote from swallowing the document.
    const limit = this.nextTag(nameEnd);
    const rest = readRestOfTag(text, at, nameEnd, limit < 0 ? text.length : limit);
    if (!rest) return undefined;
    const { attributes, isSound, end } = rest;
    if (!isSound) this.repairs.note("bad-attribute", at);
    const { values } = attributes;
    for (let index = 0; index < values.length; index++) values[index] = this.decode(values[index] ?? "", at);
    return { nameEnd, attributes, selfClosing: text.charCodeAt(end - 2) === 47, end };
  }

  /** Decodes the entities of text that stands at `at`. */
  decode(written: string, at: number): string {
    if (!written.includes("&")) return written;
    const sound = decodeSound(written);
    if (sound !== undefined) return sound;
    const fault = NOT_XML.exec(written);
    if (fault) this.repairs.note(fault[1] ? "undeclared-entity" : "bare-ampersand", at + fault.index);
    return decodeReferences(written);
  }
}
