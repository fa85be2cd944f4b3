import { describe, expect, test } from "vitest";
import { refreshTarget } from "../../src/formats/discover.js";

describe("refreshTarget", () => {
  const url = "https://example.org/blog/feed.xml";
  const target = (content, before = "") =>
    refreshTarget(`${before}<META HTTP-EQUIV="Refresh" content="${content}">`, url);

  test.each(["0; url=new.xml", "0;URL='new.xml'", " 5 , url = new.xml ", "0.5 new.xml", "0;url=&quot;new.xml&quot;x"])(
    "reads %s",
    (content) => expect(target(content)).toBe("https://example.org/blog/new.xml"),
  );

  test.each(["30", "0; url=", "0; url=feed.xml#top", "1800; url=/logout", "0; url=javascript:go()", "url=/new"])(
    "%s is no redirect",
    (content) => expect(target(content)).toBeUndefined(),
  );

  test("heeds the base, and neither comments nor the page's password", () => {
    expect(target("0; url=a", '<base href="/b/">')).toBe("https://example.org/b/a");
    expect(target("0; url=a", "<!--")).toBeUndefined();
    const page = Buffer.from('<meta http-equiv=refresh content="0;/a">');
    expect(refreshTarget(page, "https://ann:secret@example.org/")).toBe("https://example.org/a");
  });
});
