// A real OpenID provider on loopback, at which anyone can sign in as any subject.
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";

const FORM = '<form><input name="subject" aria-label="Subject"><button>Go on</button></form>';

/**
 * It is on localhost, which for a browser is another site than 127.0.0.1. Call `serve` with Godwit's address once that
 * is known. `names` gives subjects their user names.
 */
export async function testProvider() {
  // It warns that it is not set up for production.
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { default: Provider } = await import("oidc-provider");
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://localhost:${server.address().port}`;
  const env = { GODWIT_OIDC_ISSUER: issuer, GODWIT_OIDC_CLIENT_ID: "godwit", GODWIT_OIDC_CLIENT_SECRET: "s3cret +/%" };
  const names = new Map();

  function serve(godwit, { method = "client_secret_basic" } = {}) {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: "godwit",
          client_secret: env.GODWIT_OIDC_CLIENT_SECRET,
          redirect_uris: [`${godwit}/auth/oidc/callback`],
          token_endpoint_auth_method: method,
        },
      ],
      clientAuthMethods: [method],
      claims: { profile: ["preferred_username"], email: ["email"] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: names.get(sub) }) }),
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    });
    const listener = provider.callback();
    server.on("request", async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return listener(request, response);
      const accountId = new URL(request.url, issuer).searchParams.get("subject");
      if (accountId === null) return response.setHeader("content-type", "text/html").end(FORM);
      if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: "godwit" });
      grant.addOIDCScope("openid profile email");
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }
  return { issuer, env, names, serve };
}
