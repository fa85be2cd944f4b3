const KB = 1024;
const MB = 1024 * KB;

/** Every limit on a request. Sizes are in bytes and times in milliseconds. */
export const LIMITS = {
  hops: 10,
  body: 64 * MB,
  /** What is kept of an error page. */
  errorBody: 64 * KB,
  headers: 64 * KB,

  /** To resolve, connect and shake hands; then again for the answer to begin; and of silence in a body. */
  patience: 30_000,
  /** Bytes of body that earn one more second, so that a slow download goes on and a drip ends. */
  bytesPerSecond: 2 * KB,
  total: 10 * 60_000,

  connectionsPerHost: 6,
  idleConnections: 16,
  idleTime: 10_000,

  /** From the handshake in which the certificate was checked. */
  tlsSessionAge: 24 * 3_600_000,
  /** Kept in memory, by a client that was given no store for them. */
  tlsSessions: 2000,

  /** While unfinished and waiting bodies hold more than `buffered` together, those above `largeBody` take turns. */
  buffered: 64 * MB,
  largeBody: MB,
} as const;
