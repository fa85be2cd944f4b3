import { LIMITS } from "./limits.js";

interface Download {
  pause(): void;
  resume(): void;
}

/** Caps the memory that unfinished bodies hold together. Small bodies, and the oldest large one, never wait. */
export class Budget {
  /** Large bodies with their sizes so far, oldest first. */
  readonly #large = new Map<Download, number>();
  #total = 0;

  grow(download: Download, size: number): void {
    if (size <= LIMITS.largeBody) return;
    this.#total += size - (this.#large.get(download) ?? 0);
    this.#large.set(download, size);
    const [oldest] = this.#large.keys();
    if (this.#total > LIMITS.buffered && download !== oldest) download.pause();
  }

  release(download: Download): void {
    const size = this.#large.get(download);
    if (size === undefined) return;
    this.#large.delete(download);
    this.#total -= size;
    // Later, as undici's parser cannot be entered from one of its own callbacks.
    setImmediate(() => {
      for (const other of [...this.#large.keys()]) other.resume();
    });
  }
}
