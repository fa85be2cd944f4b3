// Builds and escapes XML text.

import { runOf } from "../../scan.js";
import { NAMESPACES } from "../xml/namespaces.js";
import type { WrittenFeed } from "./input.js";
import { absolute } from "./values.js";

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

// XML has no way to write these, not even as references. Surrogates are listed for the sake of lone ones.
const FORBIDDEN = "\\0-\\x08\\x0b\\x0c\\x0e-\\x1f\\ud800-\\udfff\\ufffe\\uffff";
const REFERENCES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  // Parsers would turn these into a line feed or a space.
  "\r": "&#13;",
  "\n": "&#10;",
  "\t": "&#9;",
};

function escaper(special: string): (text: string) => string {
  const cleanUntil = runOf(`^${special}${FORBIDDEN}`);
  const each = new RegExp(`[${special}${FORBIDDEN}]`, "gu");
  return (text) =>
    cleanUntil(text, 0) === text.length ? text : text.replace(each, (character) => REFERENCES[character] ?? "");
}

export const escapeText = escaper("&<>\\r");
const escapeAttribute = escaper('&<>"\\r\\n\\t');
const dropForbidden = escaper("");

type Value = string | number | boolean | undefined;

/** An attribute with its leading space, or nothing if there is no value. */
export const attr = (name: string, value: Value): string =>
  value == null ? "" : ` ${name}="${escapeAttribute(`${value}`)}"`;

/** Builds one indented document. An element with no value is left out, and only the prefixes in use are declared. */
export class XmlWriter {
  #body = "";
  #indent = "\n  ";
  readonly #names = new Set<string>();
  readonly #entries: string[] = [];
  readonly #declared = new Map<string, string>();

  constructor(
    /** The root's default namespace. */
    readonly namespace = "",
    /** Makes URLs absolute, for the formats whose readers know no base. */
    readonly base?: string,
  ) {}

  /** An attribute that holds a URL. */
  link(name: string, url: string | undefined): string {
    return attr(name, (this.base && absolute(url, this.base)) || url);
  }

  text(name: string, value: Value, attributes = ""): void {
    if (value != null) this.#element(name, attributes, escapeText(`${value}`));
  }

  /** As `text`, but in CDATA where that can hold it: markup stays short and readable there. */
  html(name: string, value: string | undefined, attributes = ""): void {
    if (value == null) return;
    const html = dropForbidden(`${value}`);
    const fits = html.includes("<") && !html.includes("]]>") && !html.includes("[CDATA[") && !html.includes("\r");
    this.#element(name, attributes, fits ? `<![CDATA[${html}]]>` : escapeText(html));
  }

  empty(name: string, attributes = ""): void {
    this.#names.add(name);
    this.#body += `${this.#indent}<${name}${attributes}/>`;
  }

  /** An element that is written out already. */
  markup(element: string): void {
    if (element) this.#body += this.#indent + element;
  }

  /** Declares a prefix on the root, unless it is taken. Returns the namespace that it stands for there. */
  declare(prefix: string, uri: string): string {
    if (Object.hasOwn(NAMESPACES, prefix)) {
      const usual = NAMESPACES[prefix as keyof typeof NAMESPACES];
      if (usual === uri) this.#names.add(`${prefix}:`);
      return usual;
    }
    if (!this.#declared.has(prefix)) this.#declared.set(prefix, uri);
    return this.#declared.get(prefix) ?? uri;
  }

  group(name: string, attributes: string, children: () => void): void {
    const indent = this.#indent;
    this.#names.add(name);
    this.#body += `${indent}<${name}${attributes}>`;
    this.#indent = `${indent}  `;
    children();
    this.#indent = indent;
    this.#body += `${indent}</${name}>`;
  }

  /** As `group`, and the element's text is also kept apart. */
  entry(name: string, attributes: string, children: () => void): void {
    const before = this.#body;
    this.#body = "";
    this.group(name, attributes, children);
    this.#entries.push(this.#body);
    this.#body = before + this.#body;
  }

  /** Wraps all that was written in the root element. */
  finish(root: string, attributes = "", doctype = ""): WrittenFeed {
    const prefixes = new Set([root, ...this.#names].map((name) => name.slice(0, name.indexOf(":") + 1)));
    const declarations = Object.entries(NAMESPACES)
      .filter(([prefix]) => prefixes.has(`${prefix}:`))
      .concat([...this.#declared])
      .map(([prefix, uri]) => attr(`xmlns:${prefix}`, uri))
      .join("");
    const head = `${DECLARATION}${doctype}<${root}${attr("xmlns", this.namespace || undefined)}${attributes}${declarations}>`;
    return { text: `${head}${this.#body}\n</${root}>\n`, entries: this.#entries };
  }

  #element(name: string, attributes: string, content: string): void {
    this.#names.add(name);
    this.#body += `${this.#indent}<${name}${attributes}>${content}</${name}>`;
  }
}
