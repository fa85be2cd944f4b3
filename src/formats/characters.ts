import { decodeHTMLStrict } from "entities/decode";

// Characters that XML forbids, and that databases and terminals choke on.
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is looked for
const CONTROLS = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
const ASCII_CONTROL = /[\0-\x08\v\f\x0e-\x1f]/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are what is looked for

const SURROGATE = /[\ud800-\udfff]/;
const LONE_SURROGATES = /\p{Surrogate}/gu;
const SURROGATE_REFERENCES = /&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});/gi;

/** Where the first forbidden character is, or -1. Three narrow searches take half the time of one wide one. */
export const findControl = (text: string): number =>
  ASCII_CONTROL.test(text) || text.includes("\ufffe") || text.includes("\uffff") ? text.search(CONTROLS) : -1;

export const withoutControls = (text: string): string => (findControl(text) < 0 ? text : text.replace(CONTROLS, ""));

export const withoutLoneSurrogates = (text: string): string =>
  SURROGATE.test(text) ? text.replace(LONE_SURROGATES, "\ufffd") : text;

/** Decodes the references that end in `;`, HTML's too. A URL's `&copy=2` stays as it is. */
export function decodeReferences(text: string): string {
  if (!text.includes("&")) return text;
  if (!text.includes("&#")) return decodeHTMLStrict(text);
  // Publishers that count in UTF-16 write an emoji as two references.
  const paired = text.replace(SURROGATE_REFERENCES, (_, high: string, low: string) =>
    withoutLoneSurrogates(String.fromCharCode(Number(`0${high}`), Number(`0${low}`))),
  );
  return withoutControls(decodeHTMLStrict(paired));
}
