export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

/** One column of some rows: `pluck(entries, "id")` gives their ids. */
export const pluck = <Row, Column extends keyof Row>(rows: readonly Row[], column: Column): Row[Column][] =>
  rows.map((row) => row[column]);

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key) {
  const groups = new Map<Key, [Value, ...Value[]]>();
  for (const value of values) addTo<Key, Value>(groups, keyOf(value), value);
  return groups;
}

/** Consecutive parts of a list, each within both limits or a single entry. */
export function slices<Value>(
  values: Value[],
  sizeOf: (value: Value) => number,
  most: { entries: number; characters: number },
) {
  const parts: Value[][] = [];
  let [part, characters]: [Value[], number] = [[], Infinity];
  for (const value of values) {
    const size = sizeOf(value);
    characters += size;
    if (characters > most.characters || part.length >= most.entries) {
      [part, characters] = [[], size];
      parts.push(part);
    }
    part.push(value);
  }
  return parts;
}
