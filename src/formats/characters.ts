import { decodeHTMLStrict } from "entities/decode";

/** Characters that XML forbids, and that databases and terminals choke on. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
export const CONTROLS = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

const LONE_SURROGATES = /\p{Surrogate}/gu;
const SURROGATE_REFERENCES = /&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});/gi;

export const withoutControls = (text: string): string => text.replace(CONTROLS, "");

export const withoutLoneSurrogates = (text: string): string => text.replace(LONE_SURROGATES, "\ufffd");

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
