import { onTestFinished } from "vitest";
import { startServer } from "../../src/server/index.js";
import { testReader } from "./reader.js";

export const PASSWORD = "correct horse battery";

/**
 * Calls a server with the given headers. A path without a leading slash is under /api/v1/. A body is sent as JSON
 * unless it is text or bytes. `get`, `post`, `put`, `patch` and `delete` give `{ status, headers, body }`.
 */
export function clientOf(url, headers = {}) {
  function request(method, path, body = undefined, more = {}) {
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    return fetch(new URL(path, `${url}/api/v1/`), {
      method,
      headers: { ...(!raw && { "content-type": "application/json" }), ...headers, ...more },
      body: raw ? body : JSON.stringify(body),
      redirect: "manual",
    });
  }

  async function call(method, path, body = undefined, more = {}) {
    const response = await request(method, path, body, more);
    const text = await response.text();
    const isJson = text && response.headers.get("content-type")?.startsWith("application/json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** Opens the event stream. `next(name)` gives the data of the next such event, or undefined at the stream's end. */
  async function events() {
    const chunks = (await request("GET", "events")).body.pipeThrough(new TextDecoderStream()).getReader();
    const close = () => chunks.cancel().catch(() => {});
    onTestFinished(close);
    let unread = "";
    async function next(name) {
      for (;;) {
        const match = new RegExp(`^event: ${name}\ndata: (.*)\n\n`, "m").exec(unread);
        if (match) {
          unread = unread.replace(match[0], () => "");
          return JSON.parse(match[1]);
        }
        const { done, value } = await chunks.read();
        if (done) return undefined;
        unread += value;
      }
    }
    return { next, close };
  }

  return {
    headers,
    request,
    call,
    events,
    get: (path, more = {}) => call("GET", path, undefined, more),
    post: (path, body = undefined, more = {}) => call("POST", path, body, more),
    put: (path, body = undefined, more = {}) => call("PUT", path, body, more),
    patch: (path, body = undefined, more = {}) => call("PATCH", path, body, more),
    delete: (path, more = {}) => call("DELETE", path, undefined, more),
  };
}

/** The cookies that an answer sets, as a `Cookie` header. */
export const cookiesOf = ({ headers }) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");

/**
 * A real server on a new database, closed with the test. It polls only with `poll: true`. `readerOptions` go to
 * `testReader`, and other options to `startServer`. The owner has no password until `signIn` is called.
 *
 * @example
 * const { url, reader, api, appPassword, signIn, addUser } = await testServer();
 * const { status, body } = await api.get("feeds"); // as the owner, by app password
 * const browser = await signIn(); // as the owner, by cookie; `browser.cookie` is for Playwright's addCookies
 * const ann = await addUser("ann"); // { reader, api, appPassword }
 */
export async function testServer({ readerOptions = {}, ...options } = {}) {
  const { reader, clock, database } = await testReader(readerOptions);
  const logged = [];
  const logTo = { write: (line) => logged.push(JSON.parse(line)) };
  const server = await startServer({ reader, port: 0, poll: false, logLevel: "debug", logTo, ...options });
  onTestFinished(server.close);
  const { url } = server;

  async function accountOf(theirs) {
    const { password } = await theirs.accounts.addAppPassword("Tests");
    return { reader: theirs, appPassword: password, api: clientOf(url, { authorization: `Bearer ${password}` }) };
  }

  async function addUser(name, changes = {}) {
    return accountOf(await reader.as((await reader.accounts.addUser(name, changes)).id));
  }

  async function signIn(name = "owner") {
    if (!(await reader.accounts.user(name)).hasPassword) await reader.accounts.editUser(name, { password: PASSWORD });
    const { secret } = await reader.accounts.signIn(name, PASSWORD, "Tests");
    const cookie = { name: "godwit_session", value: secret, url };
    return { ...clientOf(url, { cookie: `${cookie.name}=${secret}` }), cookie };
  }

  return {
    ...(await accountOf(reader)),
    server,
    url,
    clock,
    database,
    logged,
    stranger: clientOf(url),
    signIn,
    addUser,
  };
}
