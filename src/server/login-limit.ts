// Limits how fast passwords can be guessed.
import ipaddr from "ipaddr.js";
import { foldUserName } from "../credentials.js";
import { SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";

export class TooManyGuesses extends GodwitError {
  constructor(readonly seconds: number) {
    super("too-many-guesses", `Too many wrong passwords. Try again in ${seconds} second${seconds === 1 ? "" : "s"}.`);
  }
}

interface Guesser {
  client: string;
  name: string;
  /** A browser that has signed in under this name before. It has an allowance that no stranger can spend. */
  device?: string;
}

/** Both methods throw `TooManyGuesses`, which is answered with 429. */
export type Guesses = ReturnType<typeof createGuesses>;

/** So many guesses at once, and then one every so many seconds. */
type Allowance = [key: string, burst: number, seconds: number];

/** One IPv6 customer has a whole /64. */
function networkOf(client: string): string {
  if (!ipaddr.isValid(client)) return client;
  const address = ipaddr.process(client);
  return address.toByteArray().slice(0, 8).join(".");
}

function allowancesOf({ client, name, device }: Guesser): Allowance[] {
  if (device) return [[`device ${device}`, 10, 30]];
  const [network, user] = [networkOf(client), foldUserName(name)];
  return [
    [`pair ${network} ${user}`, 10, 30],
    [`network ${network}`, 30, 5],
    [`name ${user}`, 30, 10],
    ["everyone", 100, 1],
  ];
}

/** `now` must never run backwards. */
export function createGuesses(now: () => number = () => performance.now()) {
  /** When each allowance will be whole again. Refused guesses cost nothing, so no wait exceeds 30 seconds. */
  const wholeAt = new Map<string, number>();
  const owed = (key: string) => Math.max(0, (wholeAt.get(key) ?? 0) - now());

  function spend(allowances: Allowance[], guesses: number): void {
    for (const [key, , seconds] of allowances) {
      const at = now() + owed(key) + guesses * seconds * SECOND;
      wholeAt.delete(key);
      wholeAt.set(key, at);
    }
    for (const key of wholeAt.keys()) {
      if (owed(key) && wholeAt.size <= 20_000) break;
      wholeAt.delete(key);
    }
  }

  function take(allowances: Allowance[]): void {
    const wait = Math.max(...allowances.map(([key, burst, seconds]) => owed(key) / SECOND - (burst - 1) * seconds));
    if (wait > 0) throw new TooManyGuesses(Math.ceil(wait));
    spend(allowances, 1);
  }

  return {
    /** Runs `check`, which gives null for a wrong password, unless there have been too many of those. */
    async attempt<Result>(guesser: Guesser, check: () => Promise<Result | null>): Promise<Result | null> {
      const allowances = allowancesOf(guesser);
      // Taken beforehand, or guesses sent all at once would all be checked.
      take(allowances);
      const result = await check();
      if (result !== null) spend(allowances, -1);
      return result;
    },
    /** Counts a wrong app password or token. Those are too long to guess, so a right one is never refused. */
    missed: (client: string) => take([[`missed ${networkOf(client)}`, 30, 2]]),
  };
}
