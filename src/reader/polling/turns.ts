import type { Context } from "../context.js";

/** Lets in holders in the order in which they come, as long as their sizes fit. One always fits. */
export class Room {
  readonly #inside = new Map<Turn, number>();
  readonly #waiting = new Map<Turn, { size: number; admit(): void }>();
  #taken = 0;
  #soon: NodeJS.Immediate | undefined;

  constructor(private readonly size: () => number) {}

  enter(turn: Turn, size: number): Promise<void> {
    return new Promise((admit) => {
      this.#waiting.set(turn, { size, admit });
      this.#admitSoon();
    });
  }

  leave(turn: Turn): void {
    this.#waiting.get(turn)?.admit();
    this.#waiting.delete(turn);
    this.#taken -= this.#inside.get(turn) ?? 0;
    this.#inside.delete(turn);
    this.#admitSoon();
  }

  /** In a turn of the event loop of its own: V8 collects between turns, and what is stored by then dies young. */
  #admitSoon(): void {
    if (this.#waiting.size > 0) this.#soon ??= setImmediate(() => this.#admit());
  }

  #admit(): void {
    this.#soon = undefined;
    for (const [turn, { size, admit }] of this.#waiting) {
      if (this.#inside.size > 0 && this.#taken + size > this.size()) return;
      this.#waiting.delete(turn);
      this.#inside.set(turn, size);
      this.#taken += size;
      admit();
    }
  }
}

/**
 * Bytes of documents that may be parsed and not yet stored. More make larger and cheaper transactions, but also a
 * larger heap, and longer waits for users.
 */
const UNSTORED = { alone: 1_500_000, inUse: 150_000 };

/** The room for a refresh or a worker that starts now. */
export function roomFor(_: Context): Room {
  return new Room(() => UNSTORED.alone);
}

const forOneLarge = new Room(() => 1);

/**
 * The right to hold a document in memory until it is stored. Large ones are taken one at a time, and others as far
 * as there is `room`. Whoever has it must not wait for a server.
 */
export class Turn {
  #large: Promise<void> | undefined;

  constructor(private readonly room?: Room) {}

  readonly takeLarge = (): Promise<void> => {
    this.#large ??= forOneLarge.enter(this, 1);
    return this.#large;
  };

  take(bytes: number): Promise<void> | undefined {
    return this.room?.enter(this, bytes);
  }

  release(): void {
    if (this.#large) forOneLarge.leave(this);
    this.room?.leave(this);
    this.#large = undefined;
  }
}
