import { LIMITS } from "./limits.js";

interface Download {
  pause(): void;
  resume(): void;
}

/** Caps the memory that bodies hold together. Small ones never wait, and the oldest large one only for finished ones. */
export class DownloadBudget {
  /** Large bodies with their sizes so far, oldest first. */
  readonly #large = new Map<Download, number>();
  #total = 0;
  /** The bytes of finished bodies that their callers are not ready for. */
  #waiting = 0;

  grow(download: Download, size: number): void {
    if (size <= LIMITS.largeBody) return;
    this.#total += size - (this.#large.get(download) ?? 0);
    this.#large.set(download, size);
    const [oldest] = this.#large.keys();
    if (this.#total + this.#waiting > LIMITS.buffered && (download !== oldest || this.#waiting > 0)) download.pause();
  }

  release(download: Download): void {
    const size = this.#large.get(download);
    if (size === undefined) return;
    this.#large.delete(download);
    this.#total -= size;
    this.#resume();
  }

  /** Counts a finished body until `admitted` settles. */
  async hold(size: number, admitted: Promise<void>): Promise<void> {
    this.#waiting += size;
    await admitted.finally(() => {
      this.#waiting -= size;
      this.#resume();
    });
  }

  #resume(): void {
    for (const download of this.#large.keys()) download.resume();
  }
}
