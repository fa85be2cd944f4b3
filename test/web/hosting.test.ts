// The app as a self-hoster runs it: behind nginx, under a path, and with single sign-on.
import { expect, test } from "vitest";
import { item } from "../support/feed-server.js";
import { blocksOfManual, freePort, nginx, startNginx } from "../support/nginx.js";
import { testProvider } from "../support/provider.js";
import { PASSWORD } from "../support/server.js";
import {
  button,
  eventually,
  expectAccessible,
  field,
  inBrowser,
  link,
  openTitle,
  PICTURE,
  rows,
  sees,
  testApp,
} from "./browser.js";

/** Godwit at /rss on a host whose other pages belong to a neighbour. */
async function underPath(env = {}) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const root = `${origin}/rss`;
  const app = await testApp({ publicUrl: root }, { env, trustProxy: true });
  const neighbour = 'location / { default_type text/html; return 200 "Neighbour [$http_cookie]"; }';
  const stopProxy = await startNginx(port, blocksOfManual(app.url, "/rss")[0] + neighbour);
  const body = `<p>Sow early.</p><img src="${app.site.set("/pea.png", PICTURE)}" alt="A pea">`;
  await app.subscribe("/feed", [item("Peas", { body }), "Beans"]);
  await app.reader.accounts.editUser("owner", { password: PASSWORD });
  return { ...app, origin, root, stopProxy };
}

async function signIn(page) {
  await field(page, "Name").fill("owner");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Sign in").click();
  await page.locator(".app").waitFor();
}

async function signOut(page) {
  await link(page, "Settings").click();
  await link(page, "Account").click();
  await button(page, "Sign out").click();
  await sees(page, "Sign in to Godwit");
}

const pictureWidth = (page) => page.getByAltText("A pea").evaluate((picture) => picture.naturalWidth);

inBrowser("hosting", () => {
  test.skipIf(!nginx)("under a path, the app stays under it and leaves its neighbour alone", async () => {
    const { open, origin, root } = await underPath();
    const page = await open(`${origin}/other`, { user: null });
    await page.evaluate(() => localStorage.setItem("preferences", "the neighbour's"));
    const asked = [];
    page.context().on("request", (request) => asked.push(request.url()));
    await page.goto(root);
    await signIn(page);

    await link(page, /Peas/).click();
    await eventually(() => pictureWidth(page)).toBe(1);
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      link(page, /Beans/).click({ button: "middle" }),
    ]);
    await eventually(() => openTitle(tab)).toBe("Beans");
    await tab.close();
    await page.keyboard.type("ga");
    await page.waitForURL(`${root}/all`);
    await page.goBack();
    await eventually(() => openTitle(page)).toBe("Peas");

    for (const path of ["subscriptions", "subscriptions/1", "rules", "published", "add", "settings/data"]) {
      await page.goto(`${root}/${path}`);
      await page.locator("main h1").waitFor();
      const links = await page.locator("a[href]:not([target])").evaluateAll((all) => all.map(({ href }) => href));
      expect(links.filter((href) => !href.startsWith(`${root}/`) || href.includes("/rss/rss"))).toEqual([]);
    }
    const { manifest } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
    expect(manifest).toMatchObject({ id: `${root}/`, startUrl: `${root}/`, scope: `${root}/` });
    const { share_target: share } = await (await fetch(`${root}/manifest.webmanifest`)).json();
    expect(new URL(share.action, `${root}/`).href).toBe(`${root}/save`);
    expect(asked.filter((url) => url !== root && !url.startsWith(`${root}/`))).toEqual([]);

    const other = await page.context().newPage();
    await other.goto(`${origin}/unread`);
    await sees(other, "Neighbour []");
    await page.bringToFront();
    await signOut(page);
    expect(page.url()).toBe(`${root}/`);
    expect(await other.evaluate(() => ({ ...localStorage }))).toEqual({ preferences: "the neighbour's" });
  });

  test.skipIf(!nginx)(
    "under a path, tabs share their preferences, and all that is stored is named for it",
    async () => {
      const { open, root } = await underPath();
      const page = await open(`${root}/unread`, { user: null });
      await signIn(page);
      await link(page, /Peas/).click();
      const tab = await page.context().newPage();
      await tab.goto(`${root}/settings`);
      await field(tab, "Theme").selectOption("dark");
      await eventually(() => page.locator("html").getAttribute("data-theme")).toBe("dark");

      await page.bringToFront();
      const names = () => page.evaluate(() => Object.keys({ ...localStorage, ...sessionStorage }));
      expect(await names()).toContain("/rss:opened");
      await link(page, "Add feeds").click();
      const buffer = Buffer.from(
        '<opml version="2.0"><body><outline text="A" xmlUrl="ftp://localhost/a"/></body></opml>',
      );
      await page.locator("[type=file]").setInputFiles({ name: "feeds.opml", mimeType: "text/x-opml", buffer });
      await sees(page, "Imported 0 feeds");
      expect((await names()).filter((name) => !name.startsWith("/rss:"))).toEqual([]);
    },
  );

  test.skipIf(!nginx)("under a path, the app opens offline, with its pictures", async () => {
    const { open, root, stopProxy } = await underPath();
    const page = await open(`${root}/unread`, { user: null });
    await signIn(page);
    await eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
    await eventually(() =>
      page.evaluate(async () => (await (await caches.open("/rss:godwit-images")).keys()).length),
    ).toBe(1);
    await stopProxy();
    await page.goto(`${root}/feed/1`);
    await sees(page, "Offline");
    await link(page, /Peas/).click();
    await eventually(() => pictureWidth(page)).toBe(1);
  });

  test.skipIf(!nginx)("an account at an OpenID provider is linked, and then signs in", async () => {
    const provider = await testProvider();
    provider.names.set("u1", "olive");
    const { open, root } = await underPath(provider.env);
    provider.serve(root);
    const page = await open(`${root}/settings/account`, { user: null });
    await link(page, /^Continue with localhost/).click();
    await field(page, "Subject").fill("u1");
    await button(page, "Go on").click();
    await sees(page, "That account is not linked");
    await expectAccessible(page);

    await signIn(page);
    await button(page, "Link an account").click();
    await sees(page, "olive");

    const phone = await open(`${root}/feed/1`, { user: null });
    await link(phone, /^Continue with localhost/).click();
    await field(phone, "Subject").fill("u1");
    await button(phone, "Go on").click();
    await eventually(() => rows(phone)).toEqual(["Peas", "Beans"]);
    expect(phone.url()).toBe(`${root}/feed/1`);
  });

  test("a proxy's header opens the app with no password, and an unknown name is said", async () => {
    const { open, addUser } = await testApp(
      {},
      { env: { GODWIT_AUTH_HEADER: "Remote-User", GODWIT_AUTH_PROXIES: "127.0.0.1" } },
    );
    await addUser("ann");
    const as = (name) => open("/settings/account", { user: null, extraHTTPHeaders: { "remote-user": name } });
    await sees(await as("ann"), "Signed in as ann");
    await sees(await as("bob"), "Godwit has no user of that name");
  });
});
