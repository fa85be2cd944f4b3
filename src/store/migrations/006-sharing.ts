import type { Session } from "../store.js";

export const sharing = ({ dialect }: Session): string[] => [
  // Keyed by a hash, as an address may be longer than PostgreSQL can index.
  `create table "addressChecks" ("subscriptionId" bigint not null references subscriptions on delete cascade,
    "urlHash" text not null, result text not null, primary key ("subscriptionId", "urlHash")) ${dialect.types.keyed}`,
  `create index entries_star_time on entries ("userId", (coalesce(nullif("starredAt", 0), "arrivedAt")), id, "subscriptionId")
    where starred = 1`,
  `insert into jobs (kind, key, host, "userId", payload, "runAt", failures, revision)
    select 'check-address', cast(id as text), '', "userId", '{"feedId":' || id || '}', 0, 0, 0 from subscriptions
    where role = 'feed' and settings like '%"shareable":true%'`,
];
