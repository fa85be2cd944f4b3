// Asks an OpenID Connect provider who someone is: the authorization code flow, with PKCE.
import type * as Client from "openid-client";
import { MINUTE } from "../../duration.js";
import { GodwitError, messageOf } from "../../errors.js";
import type { Context } from "../context.js";
import { send } from "../outgoing.js";

/** An OpenID Connect provider, and what it knows this server by. */
export interface OpenIdProvider {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** Who a provider says that someone is. Only `issuer` and `subject` tell accounts apart. */
export interface ProviderAccount {
  issuer: string;
  subject: string;
  name?: string;
}

/** The secrets that tie a provider's answer to the browser that asked. */
export interface OpenIdChecks {
  state: string;
  nonce: string;
  verifier: string;
}

const MOST_BYTES = 1_000_000;
/** Anyone can start a sign-in, so not each may cost the provider a request. */
const DISCOVERY_LIFE = 10 * MINUTE;
const discovered = new WeakMap<OpenIdProvider, { metadata: Client.ServerMetadata; at: number }>();

/** A provider is the owner's choice, and often on their own network. */
const fetchBy =
  (context: Context): Client.CustomFetch =>
  async (url, { headers, body, signal }) => {
    const options = { headers, body: body?.toString(), signal, allowPrivate: true, maxHops: 0, maxBytes: MOST_BYTES };
    const { status, headers: received, body: bytes } = await send(context, url, options);
    const init = { status, headers: received as Record<string, string> };
    return new Response(bytes.length > 0 ? Uint8Array.from(bytes) : null, init);
  };

/** The library, and a way to configure it for the provider. */
async function connect(context: Context, provider: OpenIdProvider) {
  const client = await import("openid-client");
  const { issuer, clientId, clientSecret } = provider;
  const fetch = fetchBy(context);
  const execute = /^http:/i.test(issuer) ? [client.allowInsecureRequests] : [];
  let known = discovered.get(provider);
  if (!known || Math.abs(context.now() - known.at) > DISCOVERY_LIFE) {
    const options = { [client.customFetch]: fetch, execute };
    const found = await client.discovery(new URL(issuer), clientId, undefined, undefined, options);
    known = { metadata: found.serverMetadata(), at: context.now() };
    discovered.set(provider, known);
  }
  const { metadata } = known;
  function configure(authentication = client.ClientSecretBasic) {
    const config = new client.Configuration(metadata, clientId, clientSecret, authentication(clientSecret));
    config[client.customFetch] = fetch;
    for (const step of execute) step(config);
    return config;
  }
  return { client, configure };
}

type Connection = Awaited<ReturnType<typeof connect>>;

interface ProviderError {
  status?: number;
  error?: string;
  error_description?: string;
  cause?: { attribute?: string; body?: { issuer?: string } };
}

const refusesClient = ({ status, error }: ProviderError) => status === 401 || error === "invalid_client";

function reasonOf(failure: ProviderError): string {
  const { error, error_description, cause } = failure;
  if (refusesClient(failure)) return "The provider refuses this server's client id or secret";
  if (error) return `The provider answered: ${error_description ?? error}`;
  if (cause?.attribute === "issuer") return `The provider calls itself ${cause.body?.issuer}. Give that as the issuer`;
  if (cause instanceof Response)
    return `The provider answered with status ${cause.status}, and not as OpenID Connect does`;
  return messageOf(cause instanceof Error ? cause : failure);
}

/** Does `work` with the provider, and puts any failure into words for the user. */
function withProvider<Result>(context: Context, provider: OpenIdProvider, work: (to: Connection) => Promise<Result>) {
  return connect(context, provider)
    .then(work)
    .catch((cause: ProviderError) => {
      const reason = reasonOf(cause).slice(0, 300).replace(/\.$/, "");
      throw new GodwitError("sign-in-failed", `Single sign-on failed. ${reason}.`, { cause });
    });
}

/** The provider's page to send a browser to, which sends it back to `callback`. Keep `checks` for that browser. */
export function startOpenId(context: Context, provider: OpenIdProvider, callback: string) {
  return withProvider(context, provider, async ({ client, configure }) => {
    const checks: OpenIdChecks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(configure(), {
      redirect_uri: callback,
      scope: "openid profile email",
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, checks };
  });
}

const nameIn = (claims: Record<string, unknown>) =>
  [claims.preferred_username, claims.email, claims.name].find(
    (name): name is string => !!name && typeof name === "string",
  );

/** The account that has signed in, from the address to which the provider sent the browser back. */
export function finishOpenId(context: Context, provider: OpenIdProvider, answer: string, kept: OpenIdChecks) {
  return withProvider(context, provider, async ({ client, configure }): Promise<ProviderAccount> => {
    const checks = { expectedState: kept.state, expectedNonce: kept.nonce, pkceCodeVerifier: kept.verifier };
    const redeem = (config: Client.Configuration) => client.authorizationCodeGrant(config, new URL(answer), checks);
    // A provider may want the secret in the body, and does not say which way it expects of this client.
    const tokens = await redeem(configure()).catch((error) =>
      refusesClient(error) ? redeem(configure(client.ClientSecretPost)) : Promise.reject(error),
    );
    // With a nonce to check, the library refuses an answer that has no ID token.
    const claims = tokens.claims() as Client.IDToken;
    const name =
      nameIn(claims) ??
      (await client.fetchUserInfo(configure(), tokens.access_token, claims.sub).then(nameIn, () => undefined));
    return { issuer: claims.iss, subject: claims.sub, name };
  });
}
