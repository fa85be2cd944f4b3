// Limits the documents that are parsed and not yet stored, as those are most of a refresh's memory.
import { LIMITS } from "../../http/limits.js";

/** Bytes of small documents, at least `largeBody`. More make larger and cheaper transactions, but longer waits for users' requests. */
const BUDGET = 3_000_000;

/** The right to hold one document. Whoever has it must not wait for a server. */
export interface Reservation {
  /** Waits until a document of this size fits. A second call changes nothing. */
  take(bytes: number): Promise<void>;
  release(): void;
}

const isLarge = (bytes: number) => bytes > LIMITS.largeBody;

/** Small documents share the budget, in the order in which they come. Beside them there is room for one large one. */
export function createMemoryBudget() {
  const held = new Map<Reservation, number>();
  const waiting = new Map<Reservation, { bytes: number; admit(): void }>();
  let isPlanned = false;

  function admit(): void {
    isPlanned = false;
    let hasLarge = [...held.values()].some(isLarge);
    let used = [...held.values()].reduce((sum, bytes) => sum + (isLarge(bytes) ? 0 : bytes), 0);
    for (const [reservation, { bytes, admit }] of waiting) {
      const fits = isLarge(bytes) ? !hasLarge : used + bytes <= BUDGET;
      if (isLarge(bytes)) hasLarge = true;
      else used += bytes;
      if (!fits) continue;
      waiting.delete(reservation);
      held.set(reservation, bytes);
      admit();
    }
  }

  // In a turn of the event loop of its own, so that requests are served between two lots of documents.
  function admitSoon(): void {
    if (waiting.size === 0 || isPlanned) return;
    isPlanned = true;
    setImmediate(admit);
  }

  function reservation(): Reservation {
    let admitted: Promise<void> | undefined;
    const own: Reservation = {
      take(bytes) {
        admitted ??= new Promise((admit) => waiting.set(own, { bytes, admit }));
        admitSoon();
        return admitted;
      },
      release() {
        waiting.get(own)?.admit();
        waiting.delete(own);
        held.delete(own);
        admitted = undefined;
        admitSoon();
      },
    };
    return own;
  }

  /** Documents still wait after a turn of admitting, so no more will come until some are released. */
  const isFull = () => waiting.size > 0 && !isPlanned;

  return { reservation, isFull };
}
