import { expect, test } from "vitest";
import { spellings, storyLink } from "../../src/query/links.js";

test.each([
  ["https://a.example/café", "/caf%C3%A9"],
  ["https://a.example/a b", "/a%20b"],
  ["https://a.example/caf%C3%A9?off=5%", "/café"],
  ["https://a.example/\ud800/é", "/%C3%A9"],
])("%j is found by %j", (link, part) => expect(spellings(link)).toContainEqual(expect.stringContaining(part)));

test.each([
  ["http://WWW.a.example/post/", "https://a.example/post", true],
  ["https://a.example/caf%c3%a9/?p=1", "https://a.example/café?p=1", true],
  ["https://a.example/Post", "https://a.example/post", false],
  ["https://a.example/?p=1", "https://a.example/?p=2", false],
  ["https://a.example/#one", "https://a.example/#two", false],
  ["https://a.example/a%2Fb", "https://a.example/a/b", false],
])("%j and %j are one link: %j", (a, b, same) => expect(storyLink(a) === storyLink(b)).toBe(same));
