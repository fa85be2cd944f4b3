import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanFolder } from "../../src/query/folders.js";
import { matcherFor } from "../../src/query/match.js";
import { namesFolder, parseQuery } from "../../src/query/parse.js";
import { withExceptions } from "../../src/query/rewrite.js";

test.each([
  ["Aa/", "Aa"],
  [" Aa / Sub", "Aa/Sub"],
  ["/", null],
])("the folder %s is %s", (typed, clean) => expect(cleanFolder(typed)).toBe(clean));

test.each([
  ["world", "News/World/Asia", true],
  ["/world", "News/World", false],
  ["/news/world", "News/World", true],
  ["orld", "News/World", false],
  ["/", "/", false],
])("folder:%s finds %s: %s", (value, folder, found) => expect(namesFolder(value, folder)).toBe(found));

test("with exceptions, a search finds after two feeds have swapped names what it found before", async () => {
  const terms = ["feed:birds", "-feed:birds", '-feed:"Birds"', "tern", "-gull", "OR", "OR", "!", '"arctic tern'];
  const entries = [1, 2, 3].flatMap((id) => ["", "gull", "arctic tern", "tern gull"].map((title) => ({ id, title })));
  const found = async (query, names) => {
    const matches = await matcherFor(parseQuery(query));
    return entries.filter(({ id, title }) => matches({ title, feed: { id, url: "", title: names[id - 1] } }));
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...terms), { maxLength: 7 }), async (typed) => {
      const rewritten = withExceptions(typed.join(" "), () => ({ also: ["1"], but: ["2"] }));
      expect(await found(rewritten, ["Cats", "Birds", "Birds"])).toEqual(
        await found(typed.join(" "), ["Birds", "Cats", "Birds"]),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
