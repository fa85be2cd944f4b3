// Adds single feeds to a search's `feed:` and `folder:` terms, or takes them out. The other terms stay as typed.
import { type Term, typedGroupsOf } from "./parse.js";

/** Values for `feed:`: the feeds that a term should `also` mean, and those that it should not. */
type Exceptions = (term: { kind: "feed" | "folder"; value: string }) => { also: string[]; but: string[] };

/** The groups that stand for one term. */
function expand(typed: string, term: Term, exceptions: Exceptions): string[][] {
  if (term.kind !== "feed" && term.kind !== "folder") return [[typed]];
  const { also, but } = exceptions(term);
  const [accepted, rejected] = term.negated ? [but, also] : [also, but];
  return [[typed, ...accepted.map((value) => `feed:${value}`)], ...rejected.map((value) => [`-feed:${value}`])];
}

/** No search that the reader takes has room for more groups. */
const MOST_GROUPS = 1000;

/** There are no brackets, so "(a b) OR c" is written "a OR c b OR c". */
function either(left: string[][], right: string[][]): string[][] {
  const groups = left.flatMap((one) => right.slice(0, MOST_GROUPS).map((other) => [...new Set([...one, ...other])]));
  return [...new Map(groups.map((group) => [group.join(" "), group])).values()].slice(0, MOST_GROUPS);
}

/**
 * @example
 * withExceptions("-folder:Work tern", () => ({ also: ["7"], but: [] })); // "-folder:Work -feed:7 tern"
 */
export function withExceptions(text: string, exceptions: Exceptions): string {
  const groups = typedGroupsOf(text).map((group) => group.map(({ typed, term }) => expand(typed, term, exceptions)));
  if (groups.flat().every((term) => term.flat().length === 1)) return text;
  const written = groups.flatMap((terms) => terms.reduce(either, [[]])).map((group) => group.join(" OR "));
  return [...new Set(written)].join(" ");
}
