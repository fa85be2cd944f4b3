import { expect, test } from "vitest";
import { clientOf, PASSWORD } from "../support/server.js";
import { button, eventually, field, inBrowser, link, sees, testApp } from "./browser.js";

inBrowser("accounts", () => {
  test("the owner adds a user, who signs in to an empty app and has no page of users", async () => {
    const { open, subscribe } = await testApp();
    await subscribe("/feed", ["Peas"]);
    const page = await open("/settings/users");
    await field(page, "Name").fill("ann");
    await field(page, "Password").fill(PASSWORD);
    await button(page, "Add user").click();
    await sees(page, "Public addresses only");

    const hers = await open("/settings", { user: null });
    await field(hers, "Name").fill("ann");
    await field(hers, "Password").fill("a wrong guess");
    await button(hers, "Sign in").click();
    await sees(hers, "The name or the password is wrong.");
    await field(hers, "Password").fill(PASSWORD);
    await button(hers, "Sign in").click();
    await link(hers, "Account").waitFor();
    expect([await link(hers, "Users").count(), await hers.getByText("Garden Notes").count()]).toEqual([0, 0]);

    await button(page, "Remove…").click();
    await sees(page, "the feeds that they publish");
    await button(page, "Remove").click();
    await sees(hers, "Sign in to Godwit");
  });

  test("a revoked session is signed out at once, and a password is changed only with the present one", async () => {
    const { open, reader } = await testApp();
    const other = await open("/unread");
    const page = await open("/settings/account");
    await button(page, "Revoke").click();
    await sees(other, "Sign in to Godwit");
    await field(page, "Current password").fill("a wrong guess");
    await field(page, "New password").fill("a brand new one");
    await field(page, "Show it").check();
    await eventually(() => field(page, "New password").getAttribute("type")).toBe("text");
    await button(page, "Change password").click();
    await sees(page, "The current password is wrong.");
    await field(page, "Current password").fill(PASSWORD);
    await button(page, "Change password").click();
    await sees(page, "Password changed");
    expect(await reader.accounts.byPassword("owner", "a brand new one")).toBeTruthy();
  });

  test("a password reset can revoke app passwords, and says whether it has", async () => {
    const { open, addUser, reader } = await testApp();
    const ann = await addUser("ann");
    const page = await open("/settings/users");
    for (const [revoke, said, status] of [
      [false, "go on working", 200],
      [true, "are revoked", 401],
    ] as const) {
      await button(page, "Reset password…").click();
      await field(page, "New password").fill(PASSWORD);
      await page.getByLabel("Also revoke").setChecked(revoke);
      await button(page, "Reset password").click();
      await sees(page, `ann has a new password. Any app passwords ${said}.`);
      expect((await ann.api.get("feeds")).status).toBe(status);
    }
    expect(await reader.accounts.byPassword("ann", PASSWORD)).toBeTruthy();
  });

  test("one page sets a phone up, and shows when it has synced", async () => {
    const { open, url } = await testApp();
    const page = await open("/settings/phone");
    await field(page, "App’s name").fill("Reeder");
    await button(page, "Make an app password").click();
    const row = page.getByRole("listitem").filter({ hasText: "Reeder" });
    await sees(row, "Has not synced yet");
    const [address, , name, password] = await page.locator(".copy code").allTextContents();
    expect([address, name]).toEqual([url, "owner"]);
    const phone = clientOf(address, { authorization: `Bearer ${password}` });
    expect((await phone.get("feeds")).status).toBe(200);
    await sees(row, "Last synced just now");
    await button(row, "Revoke…").click();
    await button(page, "Revoke").click();
    await eventually(async () => (await phone.get("feeds")).status).toBe(401);
  });
});
