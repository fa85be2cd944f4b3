// Rules that were saved by release 0.1, whose language had fewer operators.

import { QUOTES } from "./tags.js";
import { words } from "./words.js";

const OLD_TOKEN = new RegExp(`(-?)(?:([a-z]+):)?(?:[${QUOTES}]([^${QUOTES}]*)[${QUOTES}]?|([^\\s${QUOTES}]+))`, "gi");
const NEW_OPERATORS = ["url", "category", "tag", "has"];

/**
 * Writes as plain words what would now be an operator, so that an old rule marks no other entries than before.
 *
 * @example
 * keepRuleMeaning("tag:team ad*"); // '"tag team" "ad"'
 */
export function keepRuleMeaning(query: string): string {
  return query.replace(OLD_TOKEN, (token, minus: string, prefix = "", quoted?: string, bare?: string) => {
    const [operator, value] = [prefix.toLowerCase(), (quoted ?? bare ?? "").trim()];
    const isField = operator === "title" || operator === "author";
    const isNew =
      NEW_OPERATORS.includes(operator) ||
      (operator === "is" && value.toLowerCase() === "duplicate") ||
      (isField && bare?.startsWith("/")) ||
      (value.endsWith("*") && operator !== "feed" && operator !== "folder");
    if (!isNew) return token;
    const phrase = value.replace(/[\s*]+$/, "");
    if (words(`${prefix} ${phrase}`).length === 0) return token;
    const sign = token.startsWith("--") ? "" : minus;
    return isField && words(phrase).length > 0
      ? `${sign}${prefix}:"${phrase}"`
      : `${sign}"${`${prefix} ${phrase}`.trim()}"`;
  });
}
