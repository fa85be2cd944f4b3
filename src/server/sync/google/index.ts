import { hash } from "node:crypto";
import { type Context, Hono } from "hono";
import { parseOpml } from "../../../formats/opml.js";
import type { Identity } from "../../../reader/accounts/issue.js";
import type { Reader } from "../../../reader/reader.js";
import { sendText } from "../../compression.js";
import { clientHolds, etagOf } from "../../etag.js";
import { limitBody } from "../../failures.js";
import type { App, PublicEnv, Services } from "../../services.js";
import { appOf, type Call, fieldsOf, READROPS_BASE } from "../call.js";
import * as streams from "./streams.js";
import * as subscriptions from "./subscriptions.js";

type Env = PublicEnv & { Variables: { reader: Reader; identity: Identity } };

const BASES = ["", READROPS_BASE].flatMap((base) => [base, `${base}/api/greader.php`]);
const API = "/reader/api/0";
const READ = ["GET", "POST"];

const callOf = async (c: Context<Env>): Promise<Call> => ({
  reader: c.var.reader,
  origin: c.var.origin,
  app: appOf(c),
  fields: await fieldsOf(c),
});

/** NetNewsWire asks for its lists conditionally. */
function sendUnlessCached(c: Context, answer: object) {
  const text = JSON.stringify(answer);
  const etag = etagOf(text);
  c.header("ETag", etag);
  return clientHolds(c, etag) ? c.body(null, 304) : sendText(c, text);
}

/** Adds the Google Reader API at the root, and where FreshRSS has it. */
export function googleRoutes(app: App, services: Services): void {
  const { reader, guesses, activity, imageLinks } = services;
  const api = new Hono<Env>();
  const limit = limitBody(2);

  function refuse(c: Context<Env>, wasGuess: boolean): Response {
    if (wasGuess) guesses.missed(c.var.client);
    return c.text("Error=BadAuthentication\n", 401, { "WWW-Authenticate": "GoogleLogin" });
  }

  // Apps append their paths to the address as it was typed, closing slash and all.
  app.use((c, next) => {
    if (!/^(\/api\/greader\.php)?\/\/(accounts|reader)\//.test(c.req.path)) return next();
    const url = new URL(c.req.url);
    url.pathname = url.pathname.replace("//", "/");
    const { method, headers, body } = c.req.raw;
    return Promise.resolve(app.fetch(new Request(url, { method, headers, body, duplex: "half" }), c.env));
  });

  // The app password is its own token: it is hex, never expires, and ends when it is revoked.
  api.on(READ, "/accounts/ClientLogin", limitBody(0.1), async (c) => {
    c.header("Cache-Control", "no-store");
    const fields = await fieldsOf(c);
    const token = fields.one("Passwd")?.toLowerCase();
    if (!token || !(await reader.accounts.byAppPassword(token, fields.one("Email") ?? ""))) return refuse(c, !!token);
    return c.text(`SID=${token}\nLSID=${token}\nAuth=${token}\n`);
  });

  api.use("/reader/*", async (c, next) => {
    // NetNewsWire takes its next `ot` from the Date, which must not be later than what the answer covers.
    c.env.outgoing.setHeader("Cache-Control", "no-store").setHeader("Date", reader.now().toUTCString());
    const token = /^GoogleLogin +auth="?(\w+)/i.exec(c.req.header("authorization") ?? "")?.[1];
    const identity = token && (await reader.accounts.byAppPassword(token));
    if (!identity) return refuse(c, !!token);
    c.set("identity", identity);
    c.set("reader", await reader.as(identity.user.id));
    return next();
  });

  const read = (path: string, answer: (call: Call, stream?: string) => Promise<object>) =>
    api.on(READ, API + path, limit, async (c) =>
      sendText(c, JSON.stringify(await answer(await callOf(c), c.req.param("stream")))),
    );
  const write = (path: string, change: (call: Call) => Promise<unknown>) =>
    api.post(API + path, limit, async (c) => {
      const answer = await change(await callOf(c));
      activity.tell(c.var.reader.userId, "changed");
      return answer ? c.json(answer) : c.text("OK");
    });

  // Never checked: it guarded against forged forms, and no browser adds the Authorization header by itself.
  api.on(READ, `${API}/token`, (c) => c.text(hash("sha256", String(c.var.identity.tokenId))));
  api.get(`${API}/user-info`, (c) => {
    const { id, name } = c.var.identity.user;
    return c.json({ userId: String(id), userName: name, userProfileId: String(id), userEmail: name });
  });
  api.get(`${API}/tag/list`, async (c) => sendUnlessCached(c, await subscriptions.tagList(await callOf(c))));
  api.get(`${API}/subscription/list`, async (c) => {
    const { icon } = imageLinks(c.var.reader.userId, c.var.origin);
    return sendUnlessCached(c, await subscriptions.subscriptionList(await callOf(c), icon));
  });
  api.get(`${API}/subscription/export`, async (c) =>
    sendText(c, await c.var.reader.exportOpml(), "text/x-opml; charset=utf-8"),
  );
  api.post(`${API}/subscription/import`, limitBody(20), async (c) => {
    const { outlines } = parseOpml(new Uint8Array(await c.req.arrayBuffer()), { attributes: true });
    await activity.runImport(c.var.reader, () => c.var.reader.addSubscriptions(outlines));
    return c.text("OK");
  });

  read("/unread-count", subscriptions.unreadCount);
  read("/stream/items/ids", streams.itemIds);
  read("/stream/items/contents", streams.itemContents);
  for (const rest of ["", "/", "/:stream{.+}"]) {
    read(`/stream/contents${rest}`, streams.streamContents);
    api.get(`/reader/atom${rest}`, async (c) => {
      const { pathname, search } = new URL(c.req.url);
      const url = new URL(c.var.origin + pathname + search);
      const atom = await streams.streamAtom(await callOf(c), url, c.req.param("stream"));
      return sendText(c, atom, "application/atom+xml; charset=utf-8");
    });
  }
  write("/edit-tag", streams.editTag);
  write("/mark-all-as-read", streams.markAllAsRead);
  write("/subscription/quickadd", subscriptions.quickAdd);
  write("/subscription/edit", subscriptions.editSubscriptions);
  write("/rename-tag", subscriptions.renameTag);
  write("/disable-tag", subscriptions.disableTag);
  // Or the web app's shell would answer, with 200.
  api.all("/reader/*", (c) => c.notFound());

  for (const base of BASES) app.route(base, api);
}
