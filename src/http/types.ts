import type { Credentials } from "../credentials.js";

/** What is known of the last body. It is used only on the request to `url`, wherever that comes in a chain. */
export interface Validators {
  url: string;
  etag?: string;
  lastModified?: string;
  /** A `digest.value` that was once verified. An answer that repeats it is cut off at the headers. */
  digest?: string;
}

export interface RequestOptions {
  /** Whether private and loopback addresses may be reached. A chain loses this right at its first public address. */
  allowPrivate: boolean;
  credentials?: Credentials;
  validators?: Validators;
  /** Sends `A-IM: feed` beside validators. */
  delta?: boolean;
  /** Lower-case names. Like credentials, they never cross to another origin, `accept` aside. */
  headers?: Record<string, string>;
  /** A feed's own headers, with lower-case names. They replace Godwit's, and go only where credentials may. */
  siteHeaders?: { origin: string; headers: Record<string, string> };
  /** Sent on every hop. */
  referer?: string;
  /** Awaited before each hop, the first too. A text ends the chain as the message of a `host-paused` failure. */
  refuse?: (url: string) => Promise<string | undefined>;
  /** With a body the request is a POST, and only 307 and 308 are followed. */
  body?: string;
  /** 10 unless given. */
  maxHops?: number;
  /** Of the body, before and after decompression. */
  maxBytes?: number;
  /** Awaited before a large body is inflated or given, so that the caller can take them one at a time. */
  admit?: () => Promise<void>;
  signal?: AbortSignal;
}

export interface Redirect {
  from: string;
  to: string;
  status: number;
}

export type HttpFailureCode =
  /** This machine has no route or no resolver: ENETUNREACH, ENETDOWN, EAI_AGAIN. */
  | "offline"
  | "unknown-host"
  /** No connection could be made. */
  | "unreachable"
  | "tls"
  | "timeout"
  | "too-large"
  | "cut-short"
  | "bad-response"
  | "bad-redirect"
  | "private-address"
  | "invalid-url"
  /** The caller's `refuse` gave a reason not to ask. */
  | "host-paused"
  | "aborted";

/** Where a request led, and what it cost. */
export interface Exchange {
  /** The last URL asked for, without credentials. */
  url: string;
  /** Without a detour that came back to an earlier URL, as one that sets a cookie does. */
  redirects: Redirect[];
  /** Whether the chain still has the right to reach private addresses. */
  allowPrivate: boolean;
  requests: number;
  /** Sent and received, with headers and TLS's own bytes. */
  bytes: number;
  /** All TLS handshakes. */
  handshakes: number;
  /** Those of them that resumed a session. */
  resumedHandshakes: number;
}

interface Head {
  status: number;
  /** Lower-case names; repeated headers are joined by commas. */
  headers: Record<string, string | undefined>;
}

export interface HttpResponse extends Exchange, Head {
  kind: "response";
  /** Decompressed. Of an error status, only the first 64 KB. */
  body: Uint8Array;
  /** The body's size as sent. */
  wireSize: number;
  /** The strongest checksum header of a 200 or 226, checked against the body. */
  digest?: { header: string; value: string; verified: boolean };
}

/** The connection was closed at the headers, since their checksum is the known one. */
export interface HttpSameDigest extends Exchange, Head {
  kind: "same-digest";
  /** Body bytes that had arrived all the same. */
  wireSize: number;
}

export interface HttpFailure extends Exchange {
  kind: "failure";
  code: HttpFailureCode;
  /** One line for the user, with no secret in it. */
  message: string;
}

export type HttpResult = HttpResponse | HttpSameDigest | HttpFailure;

/** What lets a later connection skip the certificate. It is a secret: never export or show it. */
export interface TlsSession {
  data: Uint8Array;
  /** When the certificate was checked, in milliseconds since 1970. Resuming does not move it. */
  verifiedAt: number;
}

/** Sessions by "name:port". */
export interface TlsSessionStore {
  get(host: string): Promise<TlsSession | undefined>;
  set(host: string, session: TlsSession | undefined): void;
}

export interface HttpOptions {
  /** A host name's addresses. The system's resolver unless given. */
  resolve?: (hostname: string) => Promise<string[]>;
  /** Which addresses the guard calls private. Anything but global unicast unless given. */
  isPrivateAddress?: (address: string) => boolean;
  /** Where the proxy variables are read. `process.env` unless given. */
  env?: Record<string, string | undefined>;
  /** Milliseconds for one request, from connecting to the body's end. */
  timeout?: number;
  /** The certificate authorities to trust, as PEM, in place of Node's. */
  ca?: string | string[];
  /** The clock by which TLS sessions age. `Date.now` unless given. */
  now?: () => number;
  /** Where TLS sessions are kept. In memory unless given. */
  tlsSessions?: TlsSessionStore;
}

export interface HttpClient {
  /** Follows HTTP redirects. Never rejects: a failure is a value. */
  request(url: string, options: RequestOptions): Promise<HttpResult>;
  /** What kind of address a URL's host has now. Never rejects. */
  locate(url: string): Promise<"public" | "private" | "unknown">;
  close(): Promise<void>;
}
