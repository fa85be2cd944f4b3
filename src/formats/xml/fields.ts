// Looks up an element's children and attributes, as text, dates or URLs.
import { parseDate } from "../dates.js";
import { baseFrom } from "../urls.js";
import { collect } from "../values.js";
import { textOf } from "./content.js";
import { childrenOf, type Element } from "./elements.js";

export type Read<T> = (element: Element) => T | undefined;

const NONE: readonly Element[] = [];

export const attribute = (element: Element, name: string): string | undefined =>
  element.attributes?.get(name)?.trim() || undefined;

/** An RDF attribute, under whatever prefix: the specification itself writes some with none. */
export const rdfAttribute = (element: Element, name: string): string | undefined =>
  element.attributes?.getLocal(name)?.trim() || undefined;

export function dateOf(element: Element): Date | undefined {
  const text = textOf(element);
  const date = text ? parseDate(text) : undefined;
  if (text && !date) element.source.repairs.note("bad-date", element.start);
  return date;
}

/** The base inside an element: its `xml:base` if it has one, else `outer`. */
export function baseWithin(element: Element, outer: string | undefined): string | undefined {
  const declared = attribute(element, "xml:base");
  return (declared && baseFrom(element.source.urls.resolve(declared, outer))) ?? outer;
}

/** One of 32 bits for a key. Most keys that are asked for are absent, and a set of these bits tells so at once. */
const bitOf = (key: string): number => 1 << (key.length * 5 + key.charCodeAt(key.length - 1));

/** The children of an element, by key. */
export class Fields {
  private keyBits = 0;
  hasPrefixes = false;

  constructor(
    private readonly children: readonly Element[],
    /** What relative URLs resolve against. */
    public base: string | undefined,
  ) {
    for (const { name } of children) {
      this.keyBits |= bitOf(name.key);
      this.hasPrefixes ||= name.prefix !== "";
    }
  }

  /** The fields of one of these fields. */
  inside(element: Element): Fields {
    return new Fields(childrenOf(element), baseWithin(element, this.base));
  }

  uses(prefix: string): boolean {
    return this.hasPrefixes && this.children.some(({ name }) => name.prefix === prefix);
  }

  /** False only where there is no such element. */
  mayHave(key: string): boolean {
    return (this.keyBits & bitOf(key)) !== 0;
  }

  all(key: string): readonly Element[] {
    return this.mayHave(key) ? this.children.filter(({ name }) => name.key === key) : NONE;
  }

  /** The first value that an element of this key gives; an empty element does not hide a later one. */
  first<T>(key: string, read: Read<T>): T | undefined {
    if (!this.mayHave(key)) return undefined;
    for (const element of this.children) {
      const value = element.name.key === key ? read(element) : undefined;
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** As `first`, for several keys in order of preference. */
  best<T>(keys: readonly string[], read: Read<T>): T | undefined {
    for (const key of keys) {
      const value = this.mayHave(key) ? this.first(key, read) : undefined;
      if (value !== undefined) return value;
    }
    return undefined;
  }

  each<T>(key: string, read: Read<T>): T[] {
    return this.mayHave(key)
      ? collect(this.children, (child) => (child.name.key === key ? read(child) : undefined))
      : [];
  }

  text(key: string): string | undefined {
    return this.first(key, textOf);
  }

  /** The URL that is an element's text. */
  url(key: string): string | undefined {
    if (!this.mayHave(key)) return undefined;
    return this.first(key, (element) => this.resolve(element, textOf(element) ?? rdfAttribute(element, "resource")));
  }

  /** The URL that is an element's attribute. */
  urlIn(element: Element, name: string): string | undefined {
    return this.resolve(element, attribute(element, name));
  }

  resolve(element: Element, url: string | undefined): string | undefined {
    return url === undefined ? undefined : element.source.urls.resolve(url, baseWithin(element, this.base));
  }
}
