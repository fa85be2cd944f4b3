import type { Connection, Route } from "./connection.js";
import { LIMITS } from "./limits.js";
import type { Task } from "./task.js";

interface Host {
  /** Turns being taken. Each holds one connection. */
  busy: number;
  waiting: Set<() => void>;
}

/** Takes turns at each host, and keeps a few connections open. It holds nothing for a host that is not in use. */
export class Pool {
  readonly #hosts = new Map<string, Host>();
  /** Oldest first. */
  readonly #idle: Connection[] = [];

  /** Waits until the host has room. Every turn that was granted must end with `leave`. */
  enter({ host: name }: URL, task: Task): Promise<void> | undefined {
    const host = this.#hosts.get(name) ?? { busy: 0, waiting: new Set() };
    this.#hosts.set(name, host);
    if (host.busy < LIMITS.connectionsPerHost) {
      host.busy++;
      return undefined;
    }
    return task.step<void>((resolve) => {
      host.waiting.add(resolve);
      return () => host.waiting.delete(resolve);
    });
  }

  leave({ host: name }: URL): void {
    const host = this.#hosts.get(name) as Host;
    const [next] = host.waiting;
    if (next) {
      host.waiting.delete(next);
      next();
    } else if (--host.busy === 0) this.#hosts.delete(name);
  }

  /** An open connection that this request may use. Where there is none, it makes room for a new one. */
  take({ url, allowPrivate }: Route): Connection | undefined {
    const { host, protocol } = url;
    for (let index = this.#idle.length - 1; index >= 0; index--) {
      const connection = this.#idle[index] as Connection;
      if (connection.host !== host) continue;
      this.#idle.splice(index, 1);
      const fits = connection.url.protocol === protocol && (allowPrivate || !connection.isPrivate);
      if (fits && !connection.socket.destroyed) return connection;
      connection.socket.destroy();
    }
    return undefined;
  }

  keep(connection: Connection): void {
    if (connection.socket.destroyed) return;
    if (this.#idle.push(connection) > LIMITS.idleConnections) this.#idle.shift()?.socket.destroy();
  }

  close(): void {
    for (const { socket } of this.#idle.splice(0)) socket.destroy();
  }
}
