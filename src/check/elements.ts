// Rules that hold an element to a table, for RSS and Atom alike.
import { hasScheme, isLanguage, isMailbox } from "../formats/write/values.js";
import { type Context, checkDate, type DateSyntax } from "./dates.js";
import { quote } from "./finding.js";
import { child, type Element } from "./tree.js";

/** Names are of child elements, or of attributes where they start with `@`. */
export interface Rules {
  required?: string[];
  /** If given, all that may stand here without a namespace. */
  known?: string[];
  /** May stand only once. */
  single?: string[];
  dates?: Record<string, DateSyntax>;
  urls?: string[];
  mailboxes?: string[];
  /** Whole numbers, each with its greatest value. */
  numbers?: Record<string, number>;
  choices?: Record<string, string[]>;
  forms?: Record<string, Form>;
  /** If given, all attributes that it may have without a prefix. */
  attributes?: string[];
  /** Holds only elements. */
  isContainer?: boolean;
  /** Most characters. */
  lengths?: Record<string, number>;
  children?: Record<string, Rules>;
}

export interface Form {
  syntax: { test(value: string): boolean };
  /** Completes "Write …". */
  wanted: string;
}

export const LANGUAGE: Form = { syntax: { test: isLanguage }, wanted: "a language code, such as en or pt-BR" };
export const MEDIA_TYPE: Form = {
  syntax: /^[\w.+-]+\/[\w.+-]+(?:\s*;.*)?$/,
  wanted: "a media type, such as audio/mpeg",
};

export const ANY = Number.POSITIVE_INFINITY;

export interface FormatContext extends Context {
  /** The format's name in a sentence: "RSS 2.0". */
  format: string;
}

const lookUp = <T>(table: Record<string, T> | undefined, name: string): T | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

export function checkElement(element: Element, rules: Rules, context: FormatContext): void {
  const { report, format } = context;
  for (const name of rules.required ?? []) {
    const isAttribute = name.startsWith("@");
    if (isAttribute ? element.attributes[name.slice(1)] !== undefined : child(element, name)) continue;
    const thing = isAttribute ? `${name.slice(1)} attribute` : `<${name}>`;
    report("missing-field", element.place, `<${element.name}> has no ${thing}, which ${format} requires. Add one.`);
  }
  for (const [name, value = ""] of Object.entries(element.attributes)) {
    checkValue(`@${name}`, `The ${name} of <${element.name}>`, value.trim(), element, rules, context);
    if (!rules.attributes || /:|^xmlns$/.test(name) || rules.attributes.includes(name)) continue;
    const mend = mendName(name, rules.attributes, (meant) => meant);
    report("unknown-element", element.place, `<${element.name}> has no attribute ${quote(name)} in ${format}. ${mend}`);
  }
  if (rules.isContainer && element.text) {
    report(
      "misplaced-element",
      element.place,
      `<${element.name}> holds the stray text ${quote(element.text)}. Remove it.`,
    );
  }
  const seen = new Set<string>();
  for (const each of element.children) {
    const { name, place } = each;
    if (seen.has(name) && rules.single?.includes(name)) {
      report(
        "repeated-element",
        place,
        `<${element.name}> has another <${name}>, and ${format} allows one. Remove the extra.`,
      );
    }
    seen.add(name);
    if (rules.known && !name.includes(":") && !rules.known.includes(name)) {
      const mend = mendName(name, rules.known, (meant) => `<${meant}>`);
      report(
        "unknown-element",
        place,
        `${format} has no ${quote(name)} in <${element.name}>, so readers pass it over. ${mend}`,
      );
    }
    if (name === "title" && !each.text && each.children.length === 0 && rules.required?.includes(name)) {
      report("empty-field", place, `The <title> of <${element.name}> is empty, so readers show a blank. Fill it in.`);
    }
    checkValue(name, `<${name}>`, each.text, each, rules, context);
    const inner = lookUp(rules.children, name);
    if (inner) checkElement(each, inner, context);
  }
}

function mendName(name: string, known: string[], show: (name: string) => string): string {
  const meant = known.find((one) => one.toLowerCase() === name.toLowerCase());
  return meant ? `Write ${show(meant)}.` : "Put it in a namespace, or remove it.";
}

function checkValue(
  name: string,
  label: string,
  value: string,
  { place }: Element,
  rules: Rules,
  context: FormatContext,
) {
  const { report, format } = context;
  const said = () => `${label} ${quote(value)}`;
  const syntax = lookUp(rules.dates, name);
  if (syntax) checkDate(value, syntax, label, place, context);
  if (rules.urls?.includes(name) && !hasScheme(value)) {
    report(
      "invalid-url",
      place,
      `${said()} is not a whole URL. Write it with its scheme and host: https://example.org/…`,
    );
  }
  if ((rules.urls?.includes(name) || name === "@href") && /[\s<>"{}|\\^`]/.test(value)) {
    report(
      "unescaped-url",
      place,
      `${said()} has a character that no URL may have. Percent-encode it: a space is %20.`,
    );
  }
  const form = lookUp(rules.forms, name);
  // An empty xml:lang says that the language is not known.
  if (form && !form.syntax.test(value) && (value || name !== "@xml:lang")) {
    if (value) report("invalid-value", place, `${said()} is not allowed. Write ${form.wanted}.`);
    else report("empty-field", place, `${label} is empty. Write ${form.wanted}, or leave it out.`);
  }
  if (rules.mailboxes?.includes(name) && !isMailbox(value)) {
    report(
      "invalid-email",
      place,
      `${said()} is not an e-mail address. Write ${name === "email" ? "ann@example.org" : "ann@example.org (Ann), or use <dc:creator>"}.`,
    );
  }
  const greatest = lookUp(rules.numbers, name);
  if (greatest !== undefined && !(/^\d+$/.test(value) && Number(value) <= greatest)) {
    report(
      "invalid-value",
      place,
      `${said()} is not allowed. Write a whole number${greatest < ANY ? ` up to ${greatest}` : ""}.`,
    );
  }
  const choices = lookUp(rules.choices, name);
  if (choices && !choices.includes(value)) {
    report("invalid-value", place, `${said()} is not allowed. Write one of ${choices.join(", ")}.`);
  }
  const longest = lookUp(rules.lengths, name) ?? ANY;
  const length = value.length > longest ? [...value].length : 0;
  if (length > longest) {
    report(
      "too-long",
      place,
      `${label} has ${length} characters, and ${format} allows ${longest}. Shorten it, or move to RSS 2.0.`,
    );
  }
}
