import { CookieJar } from "tough-cookie";
import { describe, expect, test } from "vitest";
import { singleSignOnIn } from "../../src/server/single-sign-on.js";
import { testProvider } from "../support/provider.js";
import { clientOf, testServer } from "../support/server.js";

const byProxy = (proxies) => ({ GODWIT_AUTH_HEADER: "Remote-User", GODWIT_AUTH_PROXIES: proxies });
const OPEN_ID = {
  GODWIT_OIDC_ISSUER: "https://id.example",
  GODWIT_OIDC_CLIENT_ID: "a",
  GODWIT_OIDC_CLIENT_SECRET: "b",
};

test.each([
  [{ GODWIT_AUTH_HEADER: "Remote-User" }, "GODWIT_AUTH_HEADER needs GODWIT_AUTH_PROXIES too."],
  [{ GODWIT_AUTH_HEADER: " ", GODWIT_AUTH_PROXIES: "::1" }, "GODWIT_AUTH_PROXIES needs GODWIT_AUTH_HEADER too."],
  [{ ...byProxy("::1"), GODWIT_AUTH_HEADER: "Remote-User: ann" }, "a header's name"],
  ...["localhost", "10", "010.0.0.1", "10.0.0.0/33", "10.0.0.0/", "*"].map((text) => [
    byProxy(text),
    `"${text}" is not`,
  ]),
  [{ ...OPEN_ID, GODWIT_OIDC_CLIENT_SECRET: "" }, "needs GODWIT_OIDC_CLIENT_SECRET too"],
  [{ ...OPEN_ID, GODWIT_OIDC_ISSUER: "http://id.example" }, "https://"],
  [{ ...OPEN_ID, GODWIT_OIDC_CREATE_USERS: "maybe" }, "true or false"],
])("the settings %j are refused", (env, message) => {
  expect(() => singleSignOnIn(env)).toThrow(message);
});

describe("a proxy's header", () => {
  const nameFor = async (client, headers = {}) => (await client.get("session", headers)).body.user?.name;

  test("proxies are addresses or ranges of either family", () => {
    const { trusts } = singleSignOnIn(byProxy("172.16.0.0/12, 10.0.0.1 fd00::/8,")).proxy;
    const trusted = ["172.31.0.9", "::ffff:172.16.0.1", "10.0.0.1", "fd12::1"];
    expect([...trusted, "172.32.0.1", "10.0.0.2", "::1", ""].filter(trusts)).toEqual(trusted);
  });

  test("names an existing user, and leaves passwords working", async () => {
    const { stranger, addUser, signIn, api, reader } = await testServer({ env: byProxy("127.0.0.0/8") });
    await addUser("zoë");
    const zoe = { "remote-user": Buffer.from("Zoë").toString("latin1") };
    expect(await nameFor(stranger, zoe)).toBe("zoë");
    for (const name of ["", "nobody", "1", "zoë, owner", Buffer.from("ｏwner").toString("latin1")]) {
      expect((await stranger.get("session", { "remote-user": name })).status, name).toBe(401);
    }
    expect(await reader.accounts.users()).toHaveLength(2);

    const owner = await signIn();
    expect(await nameFor(owner, { "remote-user": "nobody" })).toBe("owner");
    // The cookie of whoever used the browser before.
    expect(await nameFor(owner, zoe)).toBe("zoë");
    expect(await nameFor(api, zoe)).toBe("owner");
    expect((await stranger.post("app-passwords", { name: "Phone" }, zoe)).status).toBe(200);
    expect((await stranger.get("users", zoe)).status).toBe(403);
    expect((await stranger.delete("session", zoe)).status).toBe(204);
  });

  test("counts only from the proxy's own socket, whatever X-Forwarded-For says", async () => {
    const { stranger } = await testServer({ env: byProxy("192.0.2.1"), trustProxy: true });
    expect(await nameFor(stranger, { "remote-user": "owner", "x-forwarded-for": "192.0.2.1" })).toBeUndefined();
  });

  test("lets no other site change anything", async () => {
    const { url } = await testServer({ env: byProxy("127.0.0.1") });
    const owner = clientOf(url, { "remote-user": "owner" });
    const status = async (headers) => (await owner.post("entries/mark-all-read", {}, headers)).status;
    expect(await status({ origin: url })).toBe(200);
    expect(await status({ origin: "https://other.test" })).toBe(403);
    expect(await status({ "sec-fetch-site": "cross-site", authorization: "Bearer of-the-proxy" })).toBe(403);
  });
});

describe("OpenID Connect", () => {
  async function setUp({ env = {}, ...options } = {}) {
    const provider = await testProvider();
    const godwit = await testServer({ env: { ...provider.env, ...env } });
    provider.serve(godwit.url, options);

    /** Keeps cookies, as a browser does. */
    function browser() {
      const jar = new CookieJar();
      async function visit(address, init = {}) {
        const url = new URL(address, godwit.url).href;
        const response = await fetch(url, {
          ...init,
          redirect: "manual",
          headers: { cookie: jar.getCookieStringSync(url) },
        });
        for (const cookie of response.headers.getSetCookie()) jar.setCookieSync(cookie, url);
        return response;
      }
      const next = async (url) => new URL((await visit(url)).headers.get("location"), new URL(url, godwit.url)).href;
      /** The address to which the provider sends the browser back. */
      const answerTo = async (url, subject) => next(await next(`${await next(url)}?subject=${subject}`));
      const startLink = async () => (await (await visit("/api/v1/identities", { method: "POST" })).json()).url;
      return {
        jar,
        visit,
        next,
        answerTo,
        startLink,
        signIn: async (subject, query = "") => next(await answerTo(await next(`/auth/oidc${query}`), subject)),
        user: async () => (await (await visit("/api/v1/session")).json()).user,
        problem: async () => (await (await visit("/auth/status")).json()).problem,
      };
    }
    async function browserOf(name) {
      const theirs = browser();
      theirs.jar.setCookieSync((await godwit.signIn(name)).headers.cookie, godwit.url);
      return theirs;
    }
    const link = (subject, issuer = provider.issuer) => godwit.reader.accounts.linkIdentity({ issuer, subject });
    return { ...godwit, provider, browser, browserOf, link };
  }

  test("an account signs in once it is linked, and its name or another issuer's subject gives it nothing", async () => {
    const { provider, browser, browserOf, link, reader, url } = await setUp();
    provider.names.set("u1", "owner");
    await link("u1", "https://other.example");
    const first = browser();
    await first.signIn("u1");
    expect(await first.user()).toBeUndefined();
    expect(await first.problem()).toMatch(/not linked.*u1$/);
    expect(await first.problem()).toBeNull();

    const ann = await reader.as((await reader.accounts.addUser("ann")).id);
    const linking = await browserOf("ann");
    expect(await linking.next(await linking.answerTo(await linking.startLink(), "u1"))).toBe(`${url}/settings/account`);
    expect(await ann.accounts.identities()).toMatchObject([{ issuer: provider.issuer, subject: "u1", name: "owner" }]);
    const second = browser();
    expect(await second.signIn("u1", "?to=/starred%3Fentry=1")).toBe(`${url}/starred?entry=1`);
    expect(await second.user()).toMatchObject({ name: "ann" });
    await expect(link("u1")).rejects.toMatchObject({ code: "conflict" });

    const [{ id }] = await ann.accounts.identities();
    await expect(reader.accounts.unlinkIdentity(id)).rejects.toMatchObject({ code: "not-found" });
    expect((await linking.visit(`/api/v1/identities/${id}`, { method: "DELETE" })).status).toBe(204);
    expect([await second.user(), (await linking.user()).name]).toEqual([undefined, "ann"]);
  });

  test("a user that is created is a new and ordinary one, whatever its name", async () => {
    const { provider, browser, reader } = await setUp({ env: { GODWIT_OIDC_CREATE_USERS: "true" } });
    provider.names.set("u1", "Owner").set("u2", "Ann Lee").set("u3", "<b>");
    for (const [subject, name] of [
      ["u1", "Owner-2"],
      ["u2", "Ann-Lee"],
      ["u3", "user"],
      ["u1", "Owner-2"],
    ]) {
      const theirs = browser();
      await theirs.signIn(subject);
      expect(await theirs.user()).toMatchObject({ name, owner: false, allowPrivate: false, hasPassword: false });
      const [{ id }] = await (await theirs.visit("/api/v1/identities")).json();
      expect((await theirs.visit(`/api/v1/identities/${id}`, { method: "DELETE" })).status).toBe(409);
      provider.names.set(subject, "renamed");
    }
    await reader.accounts.removeUser("Owner-2");
    expect(await reader.accounts.signInAs({ issuer: provider.issuer, subject: "u1" })).toBeNull();
  });

  test("an answer counts once, in the browser that asked, and leads only to Godwit", async () => {
    const { browser, link, url, logged } = await setUp();
    await link("u1");
    const [asking, other] = [browser(), browser()];
    const answer = await asking.answerTo(await asking.next("/auth/oidc?to=@other.test"), "u1");
    await other.next("/auth/oidc");
    await other.next(answer);
    expect([await other.user(), await other.problem()]).toEqual([undefined, expect.stringContaining("Try again")]);

    asking.jar.cloneSync(other.jar.store);
    expect(await asking.next(answer)).toBe(`${url}/`);
    expect(await asking.user()).toMatchObject({ name: "owner" });
    await other.next(answer);
    expect([await other.user(), await other.problem()]).toEqual([undefined, expect.stringContaining("grant")]);
    expect(JSON.stringify(logged)).not.toContain(new URL(answer).searchParams.get("code"));
  });

  test("nothing is linked to a user who has signed out meanwhile", async () => {
    const { browserOf, reader } = await setUp();
    const theirs = await browserOf("owner");
    const page = await theirs.startLink();
    await theirs.visit("/api/v1/session", { method: "DELETE" });
    await theirs.next(await theirs.answerTo(page, "u1"));
    expect(await theirs.problem()).toContain("signed out");
    expect(await reader.accounts.identities()).toEqual([]);
  });

  test("a provider may want the secret in the body, and the issuer may have a closing slash", async () => {
    const { provider, browser, link } = await setUp({ method: "client_secret_post" });
    await link("u1", `${provider.issuer}/`);
    const theirs = browser();
    await theirs.signIn("u1");
    expect(await theirs.user()).toMatchObject({ name: "owner" });
  });

  test("a refusal and a wrong secret are named", async () => {
    const { browser } = await setUp({ env: { GODWIT_OIDC_CLIENT_SECRET: "wrong" } });
    for (const [subject, reason] of [
      ["", "access_denied"],
      ["u1", "client id or secret"],
    ]) {
      const theirs = browser();
      await theirs.signIn(subject);
      expect(await theirs.problem()).toContain(reason);
    }
  });

  test("a wrong issuer is named, and keeps nobody from using a password", async () => {
    const { provider } = await setUp();
    for (const [issuer, reason] of [
      [`${provider.issuer}/realm`, "status 404"],
      [provider.issuer.replace("localhost", "127.0.0.1"), `calls itself ${provider.issuer}`],
    ]) {
      const { signIn } = await testServer({ env: { ...provider.env, GODWIT_OIDC_ISSUER: issuer } });
      expect((await (await signIn()).post("identities")).body.message).toContain(reason);
    }
  });
});
