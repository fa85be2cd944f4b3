import http from "node:http";
import type { Duplex } from "node:stream";
import { LIMITS } from "./limits.js";

export interface AgentRequest extends http.RequestOptions {
  /** Only requests with the same key share a connection. */
  poolKey: string;
  connect(): Promise<Duplex>;
}

/** Bytes that nobody asked for would be read as the start of the next response. */
function closeOnStrayData(this: Duplex): void {
  this.destroy();
}

/** Node's keep-alive agent, for connections that each request opens itself, and with a limit on the idle ones. */
export class KeepAliveAgent extends http.Agent {
  /** Oldest first. */
  readonly #idle = new Set<Duplex>();

  constructor() {
    super({ keepAlive: true, keepAliveMsecs: LIMITS.patience, timeout: LIMITS.idleTime });
  }

  override getName(request: AgentRequest): string {
    return request.poolKey;
  }

  override createConnection(options: AgentRequest, done: (error: Error | null, socket: Duplex) => void) {
    const { poolKey, connect } = options;
    // Node keeps these options with the socket, where `connect` would keep its request's whole response.
    Reflect.set(options, "connect", undefined);
    // Node has just made this list, and would keep it for ever if no connection came about.
    if (this.sockets[poolKey]?.length === 0) Reflect.deleteProperty(this.sockets, poolKey);
    connect().then((socket) => done(null, this.#forgetOnClose(socket)), done as (error: Error) => void);
    return undefined;
  }

  #forgetOnClose(socket: Duplex): Duplex {
    return socket.once("close", () => this.#idle.delete(socket));
  }

  override keepSocketAlive(socket: Duplex) {
    this.#idle.add(socket.on("data", closeOnStrayData));
    const [oldest] = this.#idle;
    if (oldest && this.#idle.size > LIMITS.idleConnections) this.#idle.delete(oldest.destroy());
    return super.keepSocketAlive(socket);
  }

  override reuseSocket(socket: Duplex, request: http.ClientRequest): void {
    this.#idle.delete(socket.off("data", closeOnStrayData));
    super.reuseSocket(socket, request);
  }

  closeIdle(poolKey: string): void {
    for (const socket of this.freeSockets[poolKey] ?? []) socket.destroy();
  }
}
