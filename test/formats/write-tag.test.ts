import fc from "fast-check";
import { expect, test } from "vitest";
import { mintTag, parseTag, validateTag } from "../../src/formats/index.js";

const now = new Date("2024-05-01T23:30:00Z");

test("a tag is minted from today in UTC and a random name unless they are given", () => {
  const mint = () => mintTag({ authority: " Example.ORG ", now });
  expect(mint()).toMatch(/^tag:example\.org,2024-05-01:[\da-f-]{36}$/);
  expect(mint()).not.toBe(mint());
  expect(mintTag({ authority: "Ann@bücher.example", date: "2020", specific: "a b/é", fragment: "x" })).toBe(
    "tag:Ann@xn--bcher-kva.example,2020:a%20b/%C3%A9#x",
  );
});

test("any name gives a valid tag", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string(), (specific, fragment) => {
      expect(validateTag(mintTag({ authority: "example.org", specific, fragment }))).toEqual([]);
    }),
    { seed: 6 },
  );
});

test.each([
  { authority: "localhost" },
  { authority: "https://example.org" },
  { authority: "example.org/blog" },
  { authority: "example.org:8080" },
  { authority: "example.org", date: "2024-05-02" },
  { authority: "example.org", date: new Date("never") },
])("no tag is minted from %o", (options) => {
  expect(() => mintTag({ ...options, now })).toThrow(expect.objectContaining({ code: "invalid-tag" }));
});

test("parsing gives the parts as written, also of a tag outside the grammar", () => {
  expect(parseTag("tag:example.org,2024-05:a:b,c#d")).toEqual({
    authority: "example.org",
    date: "2024-05",
    specific: "a:b,c",
    fragment: "d",
  });
  expect(parseTag("tag:Host,24:")).toEqual({ authority: "Host", date: "24", specific: "" });
  expect(parseTag("https://example.org/")).toBeUndefined();
});

test.each([
  ["tag:example.org:post", "form"],
  ["tag:example,2024:a", "authority"],
  ["tag:example.org,2024-5-1:a", "YYYY"],
  ["tag:example.org,2023-02-29:a", "real"],
  ["tag:example.org,2025:a", "future"],
  ["tag:example.org,2024:a b", "percent-encoded"],
  ["tag:example.org,2024:100%", "percent-encoded"],
])("the fault of %s is named", (tag, fault) => {
  expect(validateTag(tag, { now })).toEqual([expect.stringContaining(fault)]);
});
