import type { Failure } from "./failure.js";

/** One request's way of being stopped. It costs far less than an `AbortController`. */
export class Task {
  /** Set by whichever step is waiting. */
  onStop: ((failure: Failure) => void) | undefined;
  #failure: Failure | undefined;

  constructor(readonly signal: AbortSignal | undefined) {}

  stop(failure: Failure): void {
    this.#failure ??= failure;
    this.onStop?.(this.#failure);
  }

  /** A promise that also rejects when the task is stopped. `start` may return how to give up its work then. */
  step<T>(
    start: (resolve: (value: T) => void, reject: (error: unknown) => void) => (() => void) | undefined,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const giveUp = start(resolve, reject);
      this.onStop = (failure) => {
        reject(failure);
        giveUp?.();
      };
    });
  }

  /** Waits for work that cannot be interrupted. */
  wait<T>(work: () => Promise<T>): Promise<T> {
    return this.step((resolve, reject) => void work().then(resolve, reject));
  }
}
