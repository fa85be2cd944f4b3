// The regular expressions of searches. RE2 takes time linear in the text, whatever the pattern.
import type { RE2JS } from "re2js";
import type { Query } from "./parse.js";

/** The time for each character of a text grows with this. Typed patterns have dozens of steps. */
const MOST_STEPS = 2000;
/** Enough for one user's rules, which run at every poll. */
const MOST_KEPT = 1000;

/** By its source, a pattern or why there is none. */
const compiled = new Map<string, RE2JS | string>();

function compile(library: typeof RE2JS, source: string): RE2JS | string {
  const refusal = (reason: string) => `The pattern /${source}/ cannot be used: ${reason}.`;
  try {
    const pattern = library.compile(source, library.CASE_INSENSITIVE);
    return pattern.programSize() > MOST_STEPS ? refusal("it repeats too much") : pattern;
  } catch (error) {
    if (/\(\?<?[=!]|\\[1-9]/.test(source))
      return refusal("look-ahead, look-behind and back-references are not supported");
    return refusal((error as Error).message.replace(/^error parsing regexp: |: `.*/gs, ""));
  }
}

/** A query's patterns by their sources, and why the first that cannot be used cannot. */
export async function patternsOf(query: Query): Promise<{ patterns: Map<string, RE2JS>; problem?: string }> {
  const patterns = new Map<string, RE2JS>();
  for (const term of query.flat()) {
    if (term.kind !== "pattern") continue;
    // The library is large, and most searches have no pattern.
    const pattern = compiled.get(term.source) ?? compile((await import("re2js")).RE2JS, term.source);
    if (compiled.size > MOST_KEPT) compiled.clear();
    compiled.set(term.source, pattern);
    if (typeof pattern === "string") return { patterns, problem: pattern };
    patterns.set(term.source, pattern);
  }
  return { patterns };
}

/** A sentence on a pattern of this query that cannot be used. Such a query matches nothing. */
export const patternProblem = async (query: Query): Promise<string | undefined> => (await patternsOf(query)).problem;
