import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import {
  button,
  eventually,
  expectAccessible,
  field,
  inBrowser,
  link,
  pressFor,
  readyForOffline,
  rows,
  sees,
  testApp,
} from "./browser.js";

inBrowser("tags, duplicates and quiet feeds", () => {
  test("a tag that is set offline is listed, searched and kept, and reaches the server later", async () => {
    const { subscribe, open, stop, restart, reader } = await testApp();
    const extra = '<category>Pods</category><enclosure url="https://example.org/a.mp3" type="audio/mpeg"/>';
    await subscribe("/feed", [item("Peas", { extra }), "Beans", "Kale"]);
    const [, , kale] = (await reader.entryIds()).items;
    await reader.tags.change([kale], { add: ["Winter"] });
    await reader.mark("read", [kale]);
    const page = await open("/unread");
    await readyForOffline(page, { entries: 3 });
    await link(page, "Winter").waitFor();
    await stop();
    await sees(page, "Offline");
    await pressFor(page, "j", "Peas");
    await page.keyboard.press("t");
    await field(page, "Winter").check();
    await field(page, "Add a tag").fill("To sow");
    await page.keyboard.press("Enter");
    await link(page.locator(".story"), "To sow").waitFor();
    await page.goto("/tag?name=Winter");
    await eventually(() => rows(page)).toEqual(["Peas", "Kale"]);
    await link(page.locator(".sidebar"), "To sow").click();
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await page.goto(
      `/search?${new URLSearchParams({ q: "tag:winter category:pods has:audio url:peas title:/^p.as$/ pe*" })}`,
    );
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await restart();
    await eventually(() => reader.tags.list()).toMatchObject([{ name: "To sow" }, { name: "Winter", count: 2 }]);
  });

  test("another device's tag shows without a reload, and can be renamed and removed", async () => {
    const { subscribe, open, reader, api } = await testApp();
    await subscribe("/feed", ["Peas"]);
    const page = await open("/unread");
    await page.locator(".entry").click();
    await api.post("entries/tags", { ids: (await reader.entryIds()).items, add: ["a/b"] });
    await link(page.locator(".story"), "a/b").waitFor();
    await expectAccessible(page);
    await link(page.locator(".sidebar"), "a/b").click();
    await button(page, "Edit this tag").click();
    await field(page, "Name").fill("Pods");
    await button(page, "Rename").click();
    await page.getByRole("heading", { name: "Pods" }).waitFor();
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await button(page, "Edit this tag").click();
    await button(page, "Take it off all entries…").click();
    await button(page, "Take it off").click();
    await link(page, "Pods").waitFor({ state: "detached" });
    expect(await reader.tags.list()).toEqual([]);
  });

  test("one press adds the rule for duplicates, and a rule that only tags marks nothing read", async () => {
    const { subscribe, open, reader } = await testApp();
    const page = await open("/rules");
    await button(page, "Mark duplicates read").click();
    await button(page, "Run now…").waitFor();
    await field(page, "Query").fill("peas OR titel:peas");
    await sees(page, "no operator titel:");
    await field(page, "Tag it").fill("Pods");
    await button(page, "Add").click();
    await eventually(() => reader.queries.list()).toMatchObject([
      { query: "is:duplicate" },
      { action: null, tag: "Pods" },
    ]);
    for (const title of ["Garden", "Planet"]) await subscribe(`/${title}`, ["Peas"], { title });
    await page.goto("/unread");
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await pressFor(page, "j", "Peas");
    await sees(page.locator(".story"), "Also in Planet");
  });

  test("a quiet feed is left out of Unread and its count, offline too, and stays unread", async () => {
    const { subscribe, open, stop, reader } = await testApp();
    await subscribe("/garden", ["Peas"]);
    const { id } = await subscribe("/wire", ["Storm", "Flood"], { title: "Wire" });
    await reader.edit(id, { quiet: true });
    const page = await open("/unread");
    await readyForOffline(page, { entries: 3 });
    await link(page, "Unread 1").waitFor();
    await stop();
    await page.reload();
    await eventually(() => rows(page)).toEqual(["Peas"]);
    await link(page, "Wire 2").click();
    await eventually(() => page.locator(".entry.unread").count()).toBe(2);
  });
});
