// Keeps characters that XML forbids, and halves of emoji, out of text.
/// <reference lib="es2024.string" />
import { decodeHTMLStrict } from "entities/decode";
import { runOf } from "../scan.js";

// Characters that XML forbids, and that databases and terminals choke on.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const CONTROLS = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
const ordinaryUntil = runOf(" -\\ufffc", "\\t\\n\\r");

const SURROGATE_REFERENCES = /&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});/gi;

/** Whether text has neither a forbidden character nor the one that replaces bad bytes. */
export const isOrdinary = (text: string): boolean => ordinaryUntil(text, 0) === text.length;

/** Where the first forbidden character is, or -1. */
export const findControl = (text: string): number => text.search(CONTROLS);

export const withoutControls = (text: string): string => (isOrdinary(text) ? text : text.replace(CONTROLS, ""));

export const withoutLoneSurrogates = (text: string): string => text.toWellFormed();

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
