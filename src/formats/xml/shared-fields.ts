// What feeds and entries have in common. Every format may borrow another's elements, so one reader serves all.
import type { Category, DublinCore, Person } from "../model.js";
import { compact, compactOrNone, put, toPerson } from "../values.js";
import { atomTextOf, proseOf, textOf, titleOf } from "./content.js";
import type { Element } from "./elements.js";
import { attribute, type Fields } from "./fields.js";

export const readTitle = (fields: Fields, isAtom: boolean): string | undefined =>
  fields.first("title", isAtom ? atomTextOf : titleOf) ??
  fields.first("atom:title", atomTextOf) ??
  fields.best(["dc:title", "dcterms:title", "itunes:title", "media:title"], titleOf);

export const readCopyright = (fields: Fields, isAtom: boolean): string | undefined =>
  fields.first("copyright", isAtom ? atomTextOf : proseOf) ??
  fields.first("rights", atomTextOf) ??
  fields.first("atom:rights", atomTextOf) ??
  fields.first("dc:rights", proseOf);

const EMAILS = ["email", "atom:email", "itunes:email"];

/** An Atom person, or RSS's one line of text. */
export function readPerson(fields: Fields, element: Element): Person | undefined {
  if (element.hasMarkup) {
    const parts = fields.inside(element);
    const name = parts.text("name") ?? parts.text("atom:name") ?? parts.first("itunes:name", proseOf);
    const email = parts.best(EMAILS, textOf);
    const url = parts.url("uri") ?? parts.url("url") ?? parts.url("atom:uri") ?? parts.url("homepage");
    if (email || url) return compact({ name, email, url });
    if (name) return { name };
  }
  return toPerson(proseOf(element));
}

const isSamePerson = ({ name, email }: Person, other: Person): boolean =>
  name && other.name ? other.name === name : !!email && other.email === email;

/** The people under any of `keys`. One who is named twice, as many feeds do, is listed once. */
export function readPeople(fields: Fields, keys: readonly string[]): Person[] {
  const people: Person[] = [];
  for (const key of keys) {
    if (!fields.mayHave(key)) continue;
    // Within one kind of element, two of a name are two people.
    const earlier = Math.min(people.length, 20);
    for (const element of fields.all(key)) {
      const person = readPerson(fields, element);
      if (!person) continue;
      const known = earlier > 0 && people.slice(0, earlier).find((other) => isSamePerson(person, other));
      if (known) Object.assign(known, { ...person, ...known });
      else people.push(person);
    }
  }
  return people;
}

export const CONTRIBUTORS = ["contributor", "atom:contributor", "dc:contributor"];

function categoryOf(element: Element): Category | undefined {
  const term = attribute(element, "term") ?? titleOf(element) ?? attribute(element, "label");
  if (!term) return undefined;
  const category: Category = { term };
  put(category, "scheme", attribute(element, "scheme") ?? attribute(element, "domain"));
  put(category, "label", attribute(element, "label"));
  return category;
}

const BORROWED_CATEGORIES = ["atom:category", "dc:subject", "media:category"];

export function readCategories(fields: Fields): Category[] {
  const categories = fields.each("category", categoryOf);
  if (!fields.hasPrefixes) return categories;
  const borrowed: Category[] = [];
  for (const key of BORROWED_CATEGORIES) for (const category of fields.each(key, categoryOf)) borrowed.push(category);
  for (const { text, subcategories } of readItunesCategories(fields)) {
    for (const term of [text, ...subcategories]) borrowed.push({ term });
  }
  if (borrowed.length === 0) return categories;
  const terms = new Set(categories.map(({ term }) => term));
  for (const category of borrowed) {
    if (!terms.has(category.term)) categories.push(category);
    terms.add(category.term);
  }
  return categories;
}

export function readItunesCategories(fields: Fields): { text: string; subcategories: string[] }[] {
  const name = (element: Element) => attribute(element, "text") ?? (element.hasMarkup ? undefined : titleOf(element));
  return fields.each("itunes:category", (element) => {
    const text = name(element);
    return text ? { text, subcategories: fields.inside(element).each("itunes:category", name) } : undefined;
  });
}

export function readDublinCore(fields: Fields): DublinCore | undefined {
  if (!fields.uses("dc")) return undefined;
  return compactOrNone({
    publisher: fields.first("dc:publisher", titleOf),
    identifier: fields.text("dc:identifier"),
    type: fields.text("dc:type"),
    format: fields.text("dc:format"),
    source: fields.text("dc:source"),
    relation: fields.text("dc:relation"),
    coverage: fields.text("dc:coverage"),
  });
}
