import fc from "fast-check";
import { expect, test } from "vitest";
import { labelled, table, widthOf, wrap } from "../../src/cli/table.js";

const textOf = (line) => line.map((span) => span.text ?? span).join("");

test.each([
  ["café", 4],
  ["cafe\u0301", 4],
  ["日本語", 6],
  ["한글", 4],
  ["ｱｲ", 2],
  ["👩‍👩‍👧", 2],
  ["🇳🇿", 2],
  ["❤️", 2],
  ["©\u200b", 1],
])("%s takes %i cells", (text, cells) => {
  expect(widthOf(text)).toBe(cells);
});

test("columns line up and fit the terminal, whatever the text", () => {
  const unit = fc.constantFrom("a", " ", "語", "👩‍👩‍👧", "e\u0301", "\n", "\x1b");
  const titles = fc.array(fc.string({ unit, maxLength: 80, size: "max" }), { minLength: 1 });
  const columns = [
    { heading: "TITLE", text: (title) => title, shrinkTo: 5 },
    { heading: "END", text: () => "end" },
  ];
  fc.assert(
    fc.property(titles, fc.integer({ min: 10, max: 100 }), (rows, room) => {
      const widths = new Set(table(rows, columns, room).map((line) => widthOf(textOf(line))));
      expect(widths.size).toBe(1);
      expect(Math.max(...widths)).toBeLessThanOrEqual(room);
    }),
    { seed: 1 },
  );
});

test("nothing is cut in a pipe", () => {
  const long = "x".repeat(500);
  expect(textOf(table([long], [{ heading: "A", text: (text) => text, shrinkTo: 5 }], Infinity)[1])).toBe(long);
});

test("wrapping keeps the indentation, and a URL whole", () => {
  expect(wrap("  one two three https://example.org/a", 10)).toEqual([
    "  one two",
    "  three",
    "  https://example.org/a",
  ]);
});

test("a labelled text breaks at spaces and goes on indented, but not in a pipe", () => {
  const label = { style: "red", text: "Failed: " };
  expect(labelled("red", label.text, "one two three", 18)).toEqual([[label, "one two"], "  three"]);
  expect(labelled("red", label.text, "one two three", Infinity)).toEqual([[label, "one two three"]]);
});

test("a deep indentation is not repeated in full on every line", () => {
  const [, ...rest] = wrap(" ".repeat(8000) + "word ".repeat(8000), 80);
  expect(Math.max(...rest.map(widthOf))).toBeLessThanOrEqual(80);
});
