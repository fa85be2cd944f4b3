/** What each kind of job is given. To add a kind, see docs/architecture.md. */
export interface JobPayloads {
  "check-address": { feedId: number };
  /** Rules may send an entry that `isNew`. */
  "fetch-article": { entryId: number; isNew?: boolean };
  "fill-gap": { feedId: number; url: string; from: number; to: number; placedAt: number };
  "open-lease": { feedId: number };
  "renew-lease": { token: string };
  ping: { name: string };
  send: { deliveryId: number };
}

export type JobKind = keyof JobPayloads;

export type NewJob = {
  [Kind in JobKind]: {
    kind: Kind;
    /** Asking for a job of the same kind and key again makes no second one. */
    key: string | number;
    /** It runs as this user, and is deleted with them. */
    userId: number | null;
    /** What it will ask. Jobs of a kind take turns at each host. */
    url: string;
    payload: JobPayloads[Kind];
    /** At once, unless given. */
    runAt?: number;
  };
}[JobKind];
