import { parseDate } from "../dates.js";
import { baseFrom, resolveUrl } from "../urls.js";
import { collect } from "../values.js";
import { textOf } from "./content.js";
import { childrenOf, type Element } from "./elements.js";

export type Read<T> = (element: Element) => T | undefined;

const NONE: readonly Element[] = [];

export const attribute = (element: Element, name: string): string | undefined =>
  element.attributes?.get(name)?.trim() || undefined;

/** An RDF attribute, under whatever prefix: the specification itself writes some with none. */
export function rdfAttribute(element: Element, name: string): string | undefined {
  if (!element.attributes) return undefined;
  for (const key of element.attributes.keys())
    if (key === name || key.endsWith(`:${name}`)) return attribute(element, key);
  return undefined;
}

export function dateOf(element: Element): Date | undefined {
  const text = textOf(element);
  const date = text ? parseDate(text) : undefined;
  if (text && !date) element.source.repairs.note("bad-date", element.start);
  return date;
}

/** The base inside an element: its `xml:base` if it has one, else `outer`. */
export const baseWithin = (element: Element, outer: string | undefined): string | undefined =>
  baseFrom(element.attributes && resolveUrl(attribute(element, "xml:base"), outer)) ?? outer;

/** The children of an element, by key. */
export class Fields {
  private readonly byKey = new Map<string, Element[]>();
  private readonly prefixes = new Set<string>();

  constructor(
    children: readonly Element[],
    /** What relative URLs resolve against. */
    public base: string | undefined,
  ) {
    for (const child of children) {
      const { key, prefix } = child.name;
      const same = this.byKey.get(key);
      if (same) same.push(child);
      else this.byKey.set(key, [child]);
      if (prefix) this.prefixes.add(prefix);
    }
  }

  /** The fields of one of these fields. */
  inside(element: Element): Fields {
    return new Fields(childrenOf(element), baseWithin(element, this.base));
  }

  uses(prefix: string): boolean {
    return this.prefixes.has(prefix);
  }

  all(key: string): readonly Element[] {
    return this.byKey.get(key) ?? NONE;
  }

  /** The first value that an element of this key gives; an empty element does not hide a later one. */
  first<T>(key: string, read: Read<T>): T | undefined {
    const elements = this.byKey.get(key);
    if (!elements) return undefined;
    for (const element of elements) {
      const value = read(element);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** As `first`, for several keys in order of preference. */
  best<T>(keys: readonly string[], read: Read<T>): T | undefined {
    for (const key of keys) {
      const value = this.first(key, read);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  each<T>(key: string, read: Read<T>): T[] {
    return collect(this.all(key), read);
  }

  text(key: string): string | undefined {
    return this.first(key, textOf);
  }

  /** The URL that is an element's text. */
  url(key: string): string | undefined {
    return this.first(key, (element) => this.resolve(element, textOf(element) ?? rdfAttribute(element, "resource")));
  }

  /** The URL that is an element's attribute. */
  urlIn(element: Element, name: string): string | undefined {
    return this.resolve(element, attribute(element, name));
  }

  resolve(element: Element, url: string | undefined): string | undefined {
    return url && resolveUrl(url, baseWithin(element, this.base));
  }
}
