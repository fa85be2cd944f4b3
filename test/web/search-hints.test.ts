import { expect, test } from "vitest";
import { hintsFor } from "../../web/reading/search-hints.js";

const FOLDERS = ["News", "News/World"];

test.each([
  ["title: tide", "title:tide"],
  ['tern -Author:  "Ana B" is: starred', 'tern -Author:"Ana B" is:starred'],
  ["folder:Nowhere", undefined],
])("%s gets a hint", (query, meant) => {
  expect(hintsFor(query, FOLDERS)).toEqual([{ reason: expect.any(String), meant }]);
});

test.each(["title:tide", "folder:world", "note: this", "before: dawn", '"the title: tide"', "title:"])(
  "%s gets none",
  (query) => expect(hintsFor(query, FOLDERS)).toEqual([]),
);
