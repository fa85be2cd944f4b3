import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { feedServer, rss } from "../support/feed-server.js";
import { findProgram } from "../support/programs.js";
import { PASSWORD, testServer } from "../support/server.js";
import { certificateFor, testCa } from "../support/tls.js";

const nginx = findProgram(["nginx"], ["/usr/sbin"]);

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Godwit behind nginx, which is set up as the manual says. `send` goes through nginx, from the address 127.0.0.2. */
async function behindNginx() {
  const godwit = await testServer({ trustProxy: true });
  const manual = readFileSync(new URL("../../docs/server.md", import.meta.url), "utf8");
  const location = /```nginx\n(.*?)```/s.exec(manual)[1].replace("http://127.0.0.1:8080", godwit.url);
  const folder = mkdtempSync(join(tmpdir(), "godwit-nginx-"));
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const config = `daemon off; master_process off; pid pid; events {}
    http { access_log off; ${temporary.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate cert; ssl_certificate_key key; ${location} } }`;
  for (const [name, content] of Object.entries({ config, ...certificateFor("127.0.0.1") })) {
    writeFileSync(join(folder, name), content);
  }
  const child = spawn(nginx, ["-p", folder, "-c", "config", "-e", "stderr"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true });
  });

  const origin = `https://127.0.0.1:${port}`;
  async function send(path, headers = {}, body = undefined) {
    const request = https.request(`${origin}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...headers },
      ca: testCa(),
      agent: false,
      localAddress: "127.0.0.2",
    });
    return (await once(request.end(typeof body === "object" ? JSON.stringify(body) : body), "response"))[0];
  }
  await vi.waitFor(async () => text(await send("session")), { timeout: 10_000, interval: 20 });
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
});
