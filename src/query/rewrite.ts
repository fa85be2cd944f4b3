// Adds single feeds to a search's `feed:` and `folder:` terms, or takes them out. The other terms stay as typed.
import { parseQuery, tokensOf } from "./parse.js";

/** Values for `feed:`: the feeds that a term should `also` mean, and those that it should not. */
type Exceptions = (term: { kind: "feed" | "folder"; value: string }) => { also: string[]; but: string[] };

/** The terms as typed, in the groups that `parseQuery` makes of them. */
function groupsOf(text: string): string[][] {
  const groups: string[][] = [];
  let joins = false;
  for (const { text: token } of tokensOf(text)) {
    if (token === "OR") joins = true;
    else if (parseQuery(token).length > 0) {
      groups.push([...((joins && groups.pop()) || []), token]);
      joins = false;
    }
  }
  return groups;
}

/** The groups that stand for one term. */
function expand(token: string, exceptions: Exceptions): string[][] {
  const term = parseQuery(token)[0]?.[0];
  if (term?.kind !== "feed" && term?.kind !== "folder") return [[token]];
  const { also, but } = exceptions(term);
  const [accepted, rejected] = term.negated ? [but, also] : [also, but];
  return [[token, ...accepted.map((value) => `feed:${value}`)], ...rejected.map((value) => [`-feed:${value}`])];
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
  const groups = groupsOf(text).map((group) => group.map((token) => expand(token, exceptions)));
  if (groups.flat().every((term) => term.flat().length === 1)) return text;
  const written = groups.flatMap((terms) => terms.reduce(either, [[]])).map((group) => group.join(" OR "));
  return [...new Set(written)].join(" ");
}
