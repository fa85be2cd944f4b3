// Scans text for the characters that need care. With the hashes of tag names (xml/namespaces.ts, html-line.ts) and
// write/times.ts, this makes `parseFeed` 10 to 20% faster, and `writeFeed` 25% (JSON) to 35% (Atom).

/**
 * Makes a function that gives where a run of `common` and `rare` characters ends. Each is the inside of a character
 * class. Eight characters a step take half the time of one, and less yet with the rare ones left out of the class.
 */
export function runOf(common: string, rare = ""): (text: string, from: number) => number {
  const steps = `(?:${`[${common}]`.repeat(8)})*[${common}]*`;
  // The bound keeps the engine's stack small.
  const run = new RegExp(rare ? `(?:${steps}[${rare}]*){0,200}` : steps, "y");
  return (text, from) => {
    for (let at = from; ; at = run.lastIndex) {
      run.lastIndex = at;
      run.test(text);
      if (!rare || run.lastIndex === at || run.lastIndex === text.length) return run.lastIndex;
    }
  };
}
