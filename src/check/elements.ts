// Rules that hold an element to a table, for RSS and Atom alike.
import { hasScheme } from "../formats/urls.js";
import { isLanguage, isMailbox } from "../formats/write/values.js";
import { type DateSyntax, dateFault } from "./dates.js";
import { type Context, type FindingCode, quote } from "./finding.js";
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

interface FormatContext extends Context {
  /** The format's name in a sentence: "RSS 2.0". */
  format: string;
}

const lookUp = <T>(table: Record<string, T> | undefined, name: string): T | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

export function checkElement(element: Element, rules: Rules, context: FormatContext): void {
  const { report, format } = context;
  const tag = `<${element.name}>`;
  const say = (code: FindingCode, fault: string) => report(code, element.place, `${tag} ${fault}`);
  for (const name of rules.required ?? []) {
    const isAttribute = name.startsWith("@");
    if (isAttribute ? element.attributes[name.slice(1)] !== undefined : child(element, name)) continue;
    const thing = isAttribute ? `${name.slice(1)} attribute` : `<${name}>`;
    say("missing-field", `has no ${thing}, which ${format} requires. Add one.`);
  }
  for (const name in element.attributes) {
    checkValue(element, `@${name}`, rules, context);
    if (!rules.attributes || /:|^xmlns$/.test(name) || rules.attributes.includes(name)) continue;
    const mend = mendName(name, rules.attributes, (meant) => meant);
    say("unknown-element", `has no attribute ${quote(name)} in ${format}. ${mend}`);
  }
  if (rules.isContainer && element.text) {
    say("misplaced-element", `holds the stray text ${quote(element.text)}. Remove it.`);
  }
  const seen = new Set<string>();
  for (const each of element.children) {
    const { name, place } = each;
    if (seen.has(name) && rules.single?.includes(name)) {
      report("repeated-element", place, `${tag} has another <${name}>, and ${format} allows one. Remove the extra.`);
    }
    seen.add(name);
    if (rules.known && !name.includes(":") && !rules.known.includes(name)) {
      const mend = mendName(name, rules.known, (meant) => `<${meant}>`);
      report("unknown-element", place, `${format} has no ${quote(name)} in ${tag}, so readers pass it over. ${mend}`);
    }
    if (name === "title" && !each.text && each.children.length === 0 && rules.required?.includes(name)) {
      report("empty-field", place, `The <title> of ${tag} is empty, so readers show a blank. Fill it in.`);
    }
    checkValue(each, name, rules, context);
    const inner = lookUp(rules.children, name);
    if (inner) checkElement(each, inner, context);
  }
}

function mendName(name: string, known: string[], show: (name: string) => string): string {
  const meant = known.find((one) => one.toLowerCase() === name.toLowerCase());
  return meant ? `Write ${show(meant)}.` : "Put it in a namespace, or remove it.";
}

/** Checks an element's text or, where `name` starts with `@`, one of its attributes. */
function checkValue(element: Element, name: string, rules: Rules, { report, format, now }: FormatContext): void {
  const attribute = name.startsWith("@") && name.slice(1);
  const value = attribute ? (element.attributes[attribute] ?? "").trim() : element.text;
  const label = attribute ? `The ${attribute} of <${element.name}>` : `<${name}>`;
  const say = (code: FindingCode, fault: string) => report(code, element.place, `${label} ${fault}`);
  const refuse = (code: FindingCode, fault: string) => say(code, `${quote(value)} ${fault}`);
  const askFor = (wanted: string) => refuse("invalid-value", `is not allowed. Write ${wanted}.`);

  const syntax = lookUp(rules.dates, name);
  const fault = syntax && dateFault(value, syntax, now);
  if (fault) refuse(...fault);
  if (rules.urls?.includes(name) && !hasScheme(value)) {
    refuse("invalid-url", "is not a whole URL. Write it with its scheme and host: https://example.org/…");
  }
  if ((rules.urls?.includes(name) || name === "@href") && /[\s<>"{}|\\^`]/.test(value)) {
    refuse("unescaped-url", "has a character that no URL may have. Percent-encode it: a space is %20.");
  }
  const form = lookUp(rules.forms, name);
  if (form && !form.syntax.test(value)) {
    if (value) askFor(form.wanted);
    // An empty xml:lang says that the language is not known.
    else if (name !== "@xml:lang") say("empty-field", `is empty. Write ${form.wanted}, or leave it out.`);
  }
  if (rules.mailboxes?.includes(name) && !isMailbox(value)) {
    const example = name === "email" ? "ann@example.org" : "ann@example.org (Ann), or use <dc:creator>";
    refuse("invalid-email", `is not an e-mail address. Write ${example}.`);
  }
  const greatest = lookUp(rules.numbers, name);
  if (greatest !== undefined && !(/^\d+$/.test(value) && Number(value) <= greatest)) {
    askFor(greatest < ANY ? `a whole number up to ${greatest}` : "a whole number");
  }
  const choices = lookUp(rules.choices, name);
  if (choices && !choices.includes(value)) askFor(`one of ${choices.join(", ")}`);
  const longest = lookUp(rules.lengths, name) ?? ANY;
  const length = value.length > longest ? [...value].length : 0;
  if (length > longest) {
    say("too-long", `has ${length} characters, and ${format} allows ${longest}. Shorten it, or move to RSS 2.0.`);
  }
}
