// Handshakes, and the sessions that let later ones skip the certificate. Node checks nothing of a certificate when it
// resumes, so a session is offered only where the check that was made for it would still pass.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import tls from "node:tls";
import { tlsError } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { Exchange, HttpOptions, TlsSession, TlsSessionStore } from "./types.js";
import { bareHostname, portOf } from "./url.js";

/** `TlsSession.data` is a hash of the host and of what was trusted, the certificate's expiry, and OpenSSL's session. */
const EXPIRY_AT = 16;
const SESSION_AT = EXPIRY_AT + 8;

/**
 * The curves that Firefox offers. OpenSSL 3.0's longer list costs 0.7 ms in each handshake, a fifth of an unchanged poll.
 * Later releases keep their own, which has a post-quantum one.
 */
const CURVES = process.versions.openssl.startsWith("3.0.") ? "X25519:P-256:P-384:P-521" : undefined;

interface Resumable {
  session: Buffer;
  verifiedAt: number;
  /** Of the certificate. */
  expiresAt: number;
}

function sessionsInMemory(): TlsSessionStore {
  const sessions = new Map<string, TlsSession>();
  return {
    get: async (host) => sessions.get(host),
    set(host, session) {
      sessions.delete(host);
      if (session) sessions.set(host, session);
      if (sessions.size > LIMITS.tlsSessions) sessions.delete(sessions.keys().next().value as string);
    },
  };
}

/**
 * Drops the server's certificate from a session, which is a DER sequence. TLS 1.3 resumes without it, and decoding it
 * again takes 0.4 ms, a third of a resumed handshake with X25519. It is also two thirds of the session's size.
 */
function withoutCertificate(session: Buffer): Buffer {
  const [HEADER, CERTIFICATE_TAG] = [4, 0xa3];
  if (session[1] !== 0x82) return session;
  for (let at = HEADER, end: number; at < session.length; at = end) {
    const length = session.readUInt8(at + 1);
    end = at + 2 + (length < 0x80 ? length : length - 0x80 + session.readUIntBE(at + 2, length - 0x80));
    if (session[at] !== CERTIFICATE_TAG) continue;
    const shorter = Buffer.concat([session.subarray(0, at), session.subarray(end)]);
    shorter.writeUInt16BE(shorter.length - HEADER, 2);
    return shorter;
  }
  return session;
}

function contentOf(path: string | undefined): string {
  try {
    return path ? readFileSync(path, "latin1") : "";
  } catch {
    return "";
  }
}

/** Everything that decides which authorities this process trusts. */
function describeTrust(ca: HttpOptions["ca"]): string {
  const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, NODE_USE_SYSTEM_CA, SSL_CERT_DIR, SSL_CERT_FILE } = process.env;
  const flags = `${NODE_OPTIONS} ${process.execArgv}`.match(/--use-\w+-ca/g);
  const files = [NODE_EXTRA_CA_CERTS, SSL_CERT_FILE].map(contentOf);
  return JSON.stringify(ca ?? [process.version, flags, files, NODE_USE_SYSTEM_CA, SSL_CERT_DIR]);
}

export type TlsClient = ReturnType<typeof createTlsClient>;

export function createTlsClient({ ca, now = Date.now, tlsSessions = sessionsInMemory() }: HttpOptions) {
  const secureContext = tls.createSecureContext({ ca, ecdhCurve: CURVES });
  const trust = createHash("sha256").update(describeTrust(ca));
  const keyOf = (url: URL) => `${url.hostname}:${portOf(url)}`;
  const hashOf = (url: URL) => trust.copy().update(keyOf(url)).digest().subarray(0, EXPIRY_AT);

  function save(url: URL, { session, verifiedAt, expiresAt }: Resumable): void {
    const data = Buffer.concat([hashOf(url), Buffer.alloc(8), session]);
    data.writeDoubleBE(expiresAt, EXPIRY_AT);
    tlsSessions.set(keyOf(url), { data, verifiedAt });
  }

  /** The session that may be offered to a URL's host. */
  async function findSession(url: URL): Promise<Resumable | undefined> {
    const kept = await tlsSessions.get(keyOf(url)).catch(() => undefined);
    if (!kept || kept.data.length <= SESSION_AT) return undefined;
    const { verifiedAt } = kept;
    const data = Buffer.from(kept.data);
    const expiresAt = data.readDoubleBE(EXPIRY_AT);
    const isCurrent = now() >= verifiedAt && now() < Math.min(verifiedAt + LIMITS.tlsSessionAge, expiresAt);
    if (!isCurrent || !hashOf(url).equals(data.subarray(0, EXPIRY_AT))) return undefined;
    return { session: data.subarray(SESSION_AT), verifiedAt, expiresAt };
  }

  /** Starts TLS on an open socket. A session with which the handshake fails is forgotten. */
  async function secure(socket: net.Socket, url: URL, offered: Resumable | undefined, counts: Exchange) {
    const host = bareHostname(url);
    let checked: Omit<Resumable, "session"> | undefined = offered;
    counts.handshakes++;
    try {
      const secured = tls.connect({
        socket,
        host,
        servername: net.isIP(host) ? undefined : host.replace(/\.$/, ""),
        secureContext,
        session: offered?.session,
        ALPNProtocols: ["http/1.1"],
        // Called only in a full handshake.
        checkServerIdentity(name, certificate) {
          checked = { verifiedAt: now(), expiresAt: Date.parse(certificate.valid_to) };
          return tls.checkServerIdentity(name, certificate);
        },
      });
      // For that check Node would copy the whole chain, which OpenSSL has verified by then. That is a fifth of a handshake.
      secured.getPeerCertificate = secured.getPeerCertificate.bind(secured, false) as typeof secured.getPeerCertificate;
      secured.once("session", (session) => {
        // With NODE_TLS_REJECT_UNAUTHORIZED=0 a connection goes on although its check has failed.
        if (!secured.authorized || !checked) return;
        save(url, { ...checked, session: secured.getProtocol() === "TLSv1.3" ? withoutCertificate(session) : session });
      });
      await once(
        secured.on("error", () => {}),
        "secureConnect",
      );
      if (secured.isSessionReused()) counts.resumedHandshakes++;
      return secured;
    } catch (error) {
      if (offered) tlsSessions.set(keyOf(url), undefined);
      throw tlsError(error, url.host);
    }
  }

  return { findSession, secure };
}
