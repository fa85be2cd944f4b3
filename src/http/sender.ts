import { Budget } from "./budget.js";
import { type Connection, connect, type Route } from "./connection.js";
import { Failure } from "./failure.js";
import type { Guard } from "./guard.js";
import { LIMITS } from "./limits.js";
import { Pool } from "./pool.js";
import { readProxies } from "./proxy.js";
import type { Task } from "./task.js";
import { type Answer, type Question, transfer } from "./transfer.js";
import type { HttpOptions } from "./types.js";

/** What each request of a chain adds to. */
export interface Tally {
  allowPrivate: boolean;
  requests: number;
  bytes: number;
}

/** Sends single requests: picks the route and the connection, and counts what they cost. */
export class Sender {
  readonly #pool = new Pool();
  readonly budget = new Budget();
  readonly #guard: Guard;
  readonly #proxyFor: ReturnType<typeof readProxies>;
  readonly #timeout: number | undefined;

  constructor(guard: Guard, options: HttpOptions) {
    this.#guard = guard;
    this.#proxyFor = readProxies(options.env ?? process.env);
    this.#timeout = options.timeout;
  }

  async send(url: URL, question: Omit<Question, "path" | "timeout">, tally: Tally, task: Task): Promise<Answer> {
    const { allowPrivate } = tally;
    const proxy = this.#proxyFor(url);
    const route: Route = { url, allowPrivate, proxy };
    // A proxy is asked for a plain URL in full; a secure one goes through a tunnel, which must not see its password.
    const forwarded = proxy && url.protocol === "http:";
    const path = forwarded ? url.href : url.href.slice(url.origin.length);
    const headers = forwarded ? { ...question.headers, ...proxy.headers } : question.headers;

    await this.#pool.enter(url, task);
    try {
      const started = performance.now();
      const isProxiedPrivate =
        proxy && (await this.#inTime(url, task, () => task.wait(() => this.#guard.checkForProxy(url, allowPrivate))));
      for (let kept = this.#pool.take(route); ; kept = undefined) {
        const connection = kept ?? (await this.#inTime(url, task, () => connect(route, this.#guard, task)));
        const { socket } = connection;
        const { bytesRead, bytesWritten } = socket;
        const timeout = this.#timeout && Math.max(1, started + this.#timeout - performance.now());
        tally.allowPrivate &&= isProxiedPrivate ?? connection.isPrivate;
        tally.requests++;
        try {
          const answer = await transfer(connection, { path, timeout, ...question, headers }, this.budget, task);
          this.#pool.keep(connection);
          return answer;
        } catch (error) {
          socket.destroy();
          // The server may close a kept connection just as it is used again.
          const wasClosed = error instanceof Failure && error.code === "cut-short" && socket.bytesRead === bytesRead;
          if (!kept || !wasClosed) throw error;
        } finally {
          tally.bytes += socket.bytesRead - bytesRead + socket.bytesWritten - bytesWritten;
        }
      }
    } finally {
      this.#pool.leave(url);
    }
  }

  async #inTime<T extends Connection | boolean>(url: URL, task: Task, work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(
      () => task.stop(new Failure("timeout", `Could not connect to ${url.host} in time`)),
      Math.min(this.#timeout ?? Infinity, LIMITS.patience),
    );
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#pool.close();
  }
}
