import { pluck } from "../groups.js";
import { walkHtml } from "./html-depth.js";
import { htmlToText } from "./html-line.js";

const PARAGRAPH = /^(?:p|h[1-6]|pre|blockquote|table|figure|dl|hr|section|article|aside|details|header|footer)$/;
const LINE = /^(?:div|li|tr|dt|dd|figcaption|caption|summary|address|ul|ol)$/;
const HIDDEN = /^(?:script|style|template|title|iframe)$/;
const MEDIA = /^(?:audio|video|source|iframe|embed)$/;
const MOST_INDENTS = 10;

/** Lays text out in lines, each with the marks of the quotes and lists around it. */
class Page {
  private readonly lines: string[] = [];
  private line = "";
  private needsSpace = false;
  /** The margin of the blank line that is due before the next text, if one is. */
  private gap: string | undefined;
  readonly margins: { first: string; rest: string }[] = [];

  write(text: string): void {
    const words = text.replace(/\s+/g, " ");
    this.needsSpace ||= words.startsWith(" ");
    if (!words.trim()) return;
    this.verbatim((this.needsSpace && this.line ? " " : "") + words.trim());
    this.needsSpace = words.endsWith(" ");
  }

  verbatim(text: string): void {
    this.line += text;
  }

  endLine(evenIfEmpty = false): void {
    if (!this.line && !evenIfEmpty) return;
    if (this.gap !== undefined && this.lines.length > 0) this.lines.push(this.gap);
    this.lines.push((this.indent("first") + this.line).trimEnd());
    for (const margin of this.margins.slice(0, MOST_INDENTS)) margin.first = margin.rest;
    this.line = "";
    this.gap = undefined;
  }

  private indent(line: "first" | "rest"): string {
    return pluck(this.margins.slice(0, MOST_INDENTS), line).join("");
  }

  lineBreak(): void {
    if (this.line) this.endLine();
    else this.endParagraph();
  }

  endParagraph(): void {
    this.endLine();
    const gap = this.indent("rest").trimEnd();
    if (this.gap === undefined || gap.length < this.gap.length) this.gap = gap;
  }

  toString(): string {
    this.endLine();
    return this.lines.join("\n");
  }
}

/**
 * HTML as text for a terminal: paragraphs, lists, quotes and code keep their shape, and links are numbered and listed
 * at the end. Lines are not wrapped. No control character but line feed and tab survives.
 */
export function htmlToReadable(html: string): string {
  const page = new Page();
  const links = new Map<string, number>();
  /** The next number of each open list; undefined for one with bullets. */
  const lists: (number | undefined)[] = [];
  let anchor: { href: string; text: string } | undefined;
  let hidden = 0;
  let preformatted = 0;
  let atStartOfPre = false;
  /** The last picture's description, which its caption need not repeat. */
  let described = "";
  let inCaption = false;
  const cite = (url: string) => {
    const address = url.replace(/\s/g, "");
    if (!links.has(address)) links.set(address, links.size + 1);
    return `[${links.get(address)}]`;
  };
  const separate = (name: string) => {
    if (PARAGRAPH.test(name) || ((name === "ul" || name === "ol") && lists.length === 0)) page.endParagraph();
    else if (LINE.test(name)) page.endLine();
  };

  const tooDeep = walkHtml(html, {
    onopentag(name, { href, src, alt, start, "data-caption": caption }) {
      separate(name);
      if (name === "img") described = alt?.trim() ?? "";
      inCaption = name === "figcaption" || caption !== undefined;
      if (HIDDEN.test(name)) hidden++;
      if (name === "br") page.lineBreak();
      else if (name === "hr") page.write("---");
      else if (name === "td" || name === "th") page.write(" ");
      else if (name === "ul" || name === "ol")
        lists.push(name === "ol" ? Number.parseInt(start ?? "", 10) || 1 : undefined);
      else if (name === "blockquote") page.margins.push({ first: "> ", rest: "> " });
      else if (name === "pre") {
        preformatted++;
        atStartOfPre = true;
        page.margins.push({ first: "    ", rest: "    " });
      } else if (name === "li") {
        const number = lists.at(-1);
        if (number !== undefined) lists[lists.length - 1] = number + 1;
        const first = number === undefined ? "- " : `${number}. `;
        page.margins.push({ first, rest: " ".repeat(first.length) });
      } else if (name === "a") anchor = href && !href.startsWith("#") ? { href, text: "" } : undefined;
      else if (name === "img")
        page.write(` [image${alt?.trim() ? `: ${alt.trim()}` : ""}]${src?.startsWith("http") ? cite(src) : ""} `);
      else if (src && MEDIA.test(name))
        page.write(` [${name === "audio" || name === "video" ? name : "media"}]${cite(src)} `);
    },
    ontext(text) {
      if (hidden > 0) return;
      if (inCaption && described && text.trim() === described) return;
      if (anchor) anchor.text += text;
      if (preformatted === 0) return page.write(text);
      (atStartOfPre ? text.replace(/^\r?\n/, "") : text).split(/\r?\n/).forEach((line, index) => {
        if (index > 0) page.endLine(true);
        page.verbatim(line);
      });
      atStartOfPre = false;
    },
    onclosetag(name) {
      inCaption = false;
      if (HIDDEN.test(name)) hidden--;
      else if (name === "ul" || name === "ol") lists.pop();
      else if (name === "a" && anchor) {
        if (anchor.text.trim() !== anchor.href) page.verbatim(cite(anchor.href));
        anchor = undefined;
      } else if (name === "blockquote" || name === "pre" || name === "li") {
        if (name === "pre") preformatted--;
        page.endLine();
        page.margins.pop();
      }
      separate(name);
    },
  });
  page.write(htmlToText(tooDeep));
  const notes = [...links].map(([url, number]) => `[${number}] ${url}`).join("\n");
  return `${page}\n\n${notes}`.replace(/[^\P{Cc}\n\t]/gu, "").trimEnd();
}
