import { expect, test } from "vitest";
import { freshness, httpDate, parseLinks, rateLimit, retryAfter } from "../../src/http/headers.js";

const now = Date.UTC(1994, 10, 6, 8, 49, 37);
const inAMinute = "Sun, 06 Nov 1994 08:50:37 GMT";
const anHourAgo = "Sun, 06 Nov 1994 07:49:37 GMT";

test.each([
  ["Sun, 06 Nov 1994 08:49:37 GMT", now],
  ["Sunday, 06-Nov-94 08:49:37 GMT", now],
  ["Sun Nov  6 08:49:37 1994", now],
  ["Sun, 6 Nov 1994 09:49:37 +0100", now],
  ["0", undefined],
  ["Sun, 06 Foo 1994 08:49:37 GMT", undefined],
  [undefined, undefined],
])("the date %j is %j", (text, time) => expect(httpDate(text)).toBe(time));

test.each([
  [{ "retry-after": "120" }, 120_000],
  [{ "retry-after": inAMinute }, 60_000],
  [{ "retry-after": inAMinute, date: anHourAgo }, 3_660_000],
  [{ "retry-after": anHourAgo }, 0],
  [{ "retry-after": "9".repeat(400) }, 2 ** 31 * 1000],
  [{ "retry-after": "-5" }, undefined],
  [{}, undefined],
])("%j asks to wait %j", (headers, wait) => expect(retryAfter(headers, now)).toBe(wait));

test.each([
  [{ "cache-control": "public, Max-Age=600", expires: inAMinute }, 600_000],
  [{ "cache-control": 'max-age="600"', age: "100" }, 500_000],
  [{ "cache-control": "max-age=600", age: "700" }, 0],
  [{ "cache-control": "max-age=600, max-age=60" }, 60_000],
  [{ "cache-control": "max-age=600, no-cache" }, 0],
  [{ "cache-control": 'no-cache="set-cookie", max-age=60' }, 60_000],
  [{ "cache-control": "s-maxage=600" }, undefined],
  [{ expires: inAMinute, date: anHourAgo }, 3_660_000],
  [{ expires: "0" }, 0],
])("%j stays fresh for %j", (headers, left) => expect(freshness(headers, now)).toBe(left));

test("links are split at commas outside URLs and quotes, one for each relation", () => {
  const header = '</a,b>; title="x, <y>; rel=no"; REL="Hub self", <http://>; rel=bad, <c>, <//b.test/>;rel=next';
  expect(parseLinks(header, "https://a.test/feed")).toEqual([
    { url: "https://a.test/a,b", rel: "hub" },
    { url: "https://a.test/a,b", rel: "self" },
    { url: "https://b.test/", rel: "next" },
  ]);
});

test.each([
  ["0.0", "42", { remaining: 0, reset: 42_000 }],
  ["99.0", "0.5", { remaining: 99, reset: 500 }],
  ["59", "1700000060", { remaining: 59, reset: 60_000 }],
  ["59", "1700000060000", { remaining: 59, reset: 60_000 }],
  ["0", "1600000000", { remaining: 0, reset: 0 }],
  ["0", undefined, undefined],
  ["", "42", undefined],
  ["0", "9".repeat(400), undefined],
])("a rate limit with %j left and a reset of %j is %j", (remaining, reset, limit) => {
  expect(rateLimit({ "x-ratelimit-remaining": remaining, "x-ratelimit-reset": reset }, 1.7e12)).toEqual(limit);
});
