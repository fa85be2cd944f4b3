// Terms that look like operators and are none. The language itself guesses nothing, and searches for their words.
import { MEDIA, operatorOf, parseQuery, STATES, type Token, tokensOf } from "./parse.js";
import { patternProblem } from "./patterns.js";

const OPERATORS = ["title", "author", "url", "category", "tag", "feed", "folder", "has", "is", "before", "after"];
const DATE = "a date such as 2025-03-09";
const VALUES = new Map([
  ["is", STATES.join(", ")],
  ["has", MEDIA.join(", ")],
  ["before", DATE],
  ["after", DATE],
]);
/** A bracket that opens a group of terms, or another language's “not”. */
const NO_SYNTAX = /^\((?:[^)]*$|-?[a-z]+:)|^!+[\p{L}\p{N}(]/iu;

function warningOf(token: Token): string | undefined {
  const { text, operator, value, form } = token;
  const [isBare, known] = [form === "bare", operatorOf(token)];
  const asWords = (reason: string) => `“${text}” is searched for as words: ${reason}.`;
  if (isBare && /^-?[a-z]+:$/i.test(text) && OPERATORS.includes(value.slice(0, -1).toLowerCase()))
    return asWords("leave out the space after the colon");
  if (isBare && ["AND", "NOT", "or"].includes(text))
    return `“${text}” is searched for as a word. A space means “and”, OR means “or”, and - before a term means “not”.`;
  if (isBare && ["|", "||"].includes(text)) return `“${text}” is ignored. Write OR for “or”.`;
  if (!known && operator && !value.startsWith("//")) {
    if (!OPERATORS.includes(operator))
      return asWords(`there is no operator ${operator}: (there are ${OPERATORS.join(", ")})`);
    return asWords(`${operator}: takes ${VALUES.get(operator) ?? "a word or a phrase"}`);
  }
  if (isBare && known?.kind !== "url" && NO_SYNTAX.test(value))
    return `“${text}” may not mean what it seems to: there are no brackets, and - means “not”.`;
  if (!isBare || (known && known.kind !== "text")) {
    const isLiteral = isBare && (operator === "url" || operator === "category") && value.includes("*");
    return isLiteral ? `In “${text}” the * is no wildcard. Write a pattern: ${operator}:/…/.` : undefined;
  }
  if (value.startsWith("/") && !value.startsWith("//") && (known || value.endsWith("/")))
    return asWords("a pattern is written title:/…/, or so with url:, author: or category:");
  return /\*./.test(value) ? asWords("* works only at the end of a word") : undefined;
}

/** A sentence for each term of a query that is not likely to mean what was meant. */
export async function warningsFor(query: string): Promise<string[]> {
  const warnings = [await patternProblem(parseQuery(query)), ...tokensOf(query).map(warningOf)];
  return [...new Set(warnings.filter((warning) => warning !== undefined))];
}
