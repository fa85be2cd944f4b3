import { expect, test } from "vitest";
import { receiver } from "../support/receiver.js";
import { button, eventually, expectAccessible, field, inBrowser, pressFor, rows, sees, testApp } from "./browser.js";

inBrowser("destinations", () => {
  test("one is added, tested, sent to by key and by button, mended and removed", async () => {
    const [app, hook] = await Promise.all([testApp(), receiver()]);
    await app.subscribe("/feed", ["One", "Two"]);
    const page = await app.open("/destinations");
    await field(page, "Name").fill("My bot");
    await field(page, "Address").fill(hook.address);
    await field(page, "Request headers").fill("X-Key: k3y\n");
    await button(page, "Add").click();
    await sees(page, /^whsec_/);
    await button(page, "Done").click();
    await button(page, "Test").click();
    await sees(page, "The test has reached My bot");
    expect(hook.got[0].headers["x-key"]).toBe("k3y");

    await page.goto("/unread");
    await eventually(() => rows(page)).toHaveLength(2);
    await pressFor(page, "j", "One");
    await page.keyboard.press("Shift+S");
    await button(page, "My bot").waitFor();
    await page.keyboard.press("Enter");
    await sees(page, "Sent to My bot.");
    hook.answer = 410;
    await pressFor(page, "j", "Two");
    await button(page, "Send to…").click();
    await button(page, "My bot").click();
    await sees(page, /Not sent to My bot.*410/);
    expect(hook.got.map(({ title }) => title).slice(1)).toEqual(["One", "Two"]);

    await page.goto("/notices");
    await sees(page, /given up sending 1 entry to “My bot”/);
    await page.goto("/destinations");
    await sees(page, "1 failed");
    await expectAccessible(page);
    expect(await page.content()).not.toMatch(/s3cret|k3y/);
    await button(page, "Edit…").click();
    const dialog = page.getByRole("dialog");
    await field(dialog, "Token").fill("t0ken");
    await button(dialog, "Save").click();
    hook.answer = 200;
    await button(page, "Retry now").click();
    await sees(page, "Sending 1 entry again");
    await app.reader.refresh();
    expect(hook.got.at(-1)).toMatchObject({ title: "Two", headers: { authorization: "Bearer t0ken", "x-key": "k3y" } });

    await button(page, "Remove…").click();
    await button(dialog, "Remove").click();
    await eventually(() => app.reader.destinations.list()).toEqual([]);
  });
});
