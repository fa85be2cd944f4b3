import { once } from "node:events";
import { writeFileSync } from "node:fs";
import https from "node:https";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { feedServer, rss } from "../support/feed-server.js";
import { blocksOfManual, freePort, nginx, startNginx } from "../support/nginx.js";
import { scratchFolder } from "../support/reader.js";
import { PASSWORD, testServer } from "../support/server.js";
import { testCa } from "../support/tls.js";

/** Godwit behind nginx, which is set up as the manual says. `send` goes through nginx, from the address 127.0.0.2. */
async function behindNginx({ base = "", locations = ([main]) => main, env = {} } = {}) {
  const port = await freePort();
  const origin = `https://127.0.0.1:${port}`;
  const godwit = await testServer({ trustProxy: true, env, readerOptions: base ? { publicUrl: origin + base } : {} });
  await startNginx(port, locations(blocksOfManual(godwit.url, base)), { tls: true });

  async function send(path, headers = {}, body = undefined) {
    const request = https.request(new URL(path, `${origin}${base}/api/v1/`), {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...headers },
      ca: testCa(),
      agent: false,
      localAddress: "127.0.0.2",
    });
    return (await once(request.end(typeof body === "object" ? JSON.stringify(body) : body), "response"))[0];
  }
  return { ...godwit, origin, send };
}

describe.skipIf(!nginx)("behind nginx over HTTPS", () => {
  test("a browser gets a secure cookie, and is known by its own origin and address", async () => {
    const { reader, origin, send, logged } = await behindNginx();
    await reader.accounts.editUser("owner", { password: PASSWORD });
    const claimed = { "x-forwarded-for": "192.0.2.7", "x-forwarded-host": "other.test", "x-forwarded-proto": "http" };
    const signedIn = await send("session", { origin, ...claimed }, { name: "owner", password: PASSWORD });
    expect(await json(signedIn)).toMatchObject({ origin });
    expect(logged.find((line) => line.msg === "signed in")).toMatchObject({ client: "127.0.0.2" });
    const setCookie = signedIn.headers["set-cookie"].find((cookie) => cookie.startsWith("__Host-godwit_session="));
    expect(setCookie).toMatch(/; Secure/);

    const cookie = setCookie.split(";")[0];
    expect((await send("entries/mark-all-read", { cookie, origin }, {})).statusCode).toBe(200);
    const foreign = { cookie, origin: "https://other.test" };
    expect((await send("entries/mark-all-read", foreign, {})).statusCode).toBe(403);
  });

  test("events come at once, and an import may pass nginx's usual megabyte", async () => {
    const { api, send } = await behindNginx();
    const events = await send("events", api.headers);
    expect(String(await once(events, "data"))).toContain("event: entries");
    events.destroy();

    const url = (await feedServer()).set("/feed", rss(["one"]));
    const opml = `<opml><body>${" ".repeat(2 ** 21)}<outline xmlUrl="${url}"/></body></opml>`;
    expect((await send("import", { ...api.headers, "content-type": "text/x-opml" }, opml)).statusCode).toBe(200);
    expect(await json(await send("feeds", api.headers))).toMatchObject([{ url }]);
  });

  test("under a path, the secure cookie is for that path only", async () => {
    const { reader, origin, send } = await behindNginx({ base: "/rss" });
    await reader.accounts.editUser("owner", { password: PASSWORD });
    const [setCookie] = (await send("session", { origin }, { name: "owner", password: PASSWORD })).headers[
      "set-cookie"
    ];
    expect(setCookie).toMatch(/^__Secure-godwit_session=.*; Path=\/rss;.*Secure/);
    const cookie = setCookie.split(";")[0];
    expect((await send("entries/mark-all-read", { cookie, origin }, {})).statusCode).toBe(200);
  });

  test("nginx's own sign-in names the user, and phone apps go round it", async () => {
    const passwords = join(scratchFolder(), "passwords");
    writeFileSync(passwords, "ann:{PLAIN}secret\n");
    const { addUser, send } = await behindNginx({
      env: { GODWIT_AUTH_HEADER: "Remote-User", GODWIT_AUTH_PROXIES: "127.0.0.1,::1" },
      locations: ([main, signIn, open]) =>
        main.replace(/}\s*$/, () => `${signIn}}`).replace(/\/etc\S+;/, `${passwords};`) + open,
    });
    const { appPassword } = await addUser("ann");
    const claim = { "remote-user": "owner" };
    expect((await send("session", claim)).statusCode).toBe(401);
    const signedIn = await send("session", { ...claim, authorization: `Basic ${btoa("ann:secret")}` });
    expect(await json(signedIn)).toMatchObject({ user: { name: "ann" } });
    expect((await send("/reader/api/0/user-info", claim)).statusCode).toBe(401);
    const info = await send("/reader/api/0/user-info", { authorization: `GoogleLogin auth=${appPassword}` });
    expect(await text(info)).toContain('"ann"');
  });
});
