import type { Session } from "../store.js";

const OF_ENTRY = `"entryId" bigint not null references entries on delete cascade`;
const COUNTS = `requests, bytes, "requestsAvoided", "savedBySchedule", "savedByValidators", "savedByCompression",
  "savedByDigest", "parsesAvoided", "writesAvoided"`;

export async function* versionsAndJobs({ dialect }: Session): AsyncGenerator<string> {
  const { id, keyed } = dialect.types;
  yield* [
    `create table versions (id ${id}, ${OF_ENTRY}, title text not null, url text, "bodyHash" text not null,
      "seenAt" bigint not null, kept smallint not null, html text)`,
    `create index versions_entry on versions ("entryId")`,
    `create table "entryChanges" (id ${id}, "userId" bigint not null, ${OF_ENTRY} unique)`,
    `create index entry_changes_user on "entryChanges" ("userId", id)`,
    `alter table entries add edited text`,
    `alter table entries add picture text`,
    `alter table entries add "positionAt" bigint not null default 0`,
    `alter table entries rename sweep to "markAllId"`,

    `create table jobs (id ${id}, kind text not null, key text not null, "userId" bigint references users on delete cascade,
      payload text not null, "runAt" bigint not null, failures integer not null, revision bigint not null,
      "leaseUntil" bigint, "leaseHolder" text, unique (kind, key))`,
    `create index jobs_due on jobs ("runAt")`,
    `create table "tlsSessions" (host text primary key, data text not null, "verifiedAt" bigint not null)`,

    `alter table subscriptions add "siteHeaders" text`,
    `alter table subscriptions add settings text not null default '{}'`,
    `update subscriptions set settings = '{"shareable":true}' where shareable = 1`,
    `update subscriptions set settings = '{"fullText":true}' where "fullText" = 1`,
    `update subscriptions set settings = '{"shareable":true,"fullText":true}' where shareable = 1 and "fullText" = 1`,
    `alter table subscriptions drop shareable`,
    `alter table subscriptions drop "fullText"`,

    // Traffic now belongs to the user, and outlives its subscription.
    `create table "oldTraffic" as select "userId", traffic.* from traffic join subscriptions on id = "subscriptionId"`,
    "drop table traffic",
    `create table traffic ("userId" bigint not null references users on delete cascade, "subscriptionId" bigint not null,
      day integer not null, ${COUNTS.replaceAll(",", " bigint not null,")} bigint not null, handshakes bigint not null,
      "resumedHandshakes" bigint not null, primary key ("userId", "subscriptionId", day)) ${keyed}`,
    `insert into traffic select "userId", "subscriptionId", day, ${COUNTS}, 0, 0 from "oldTraffic"`,
    `drop table "oldTraffic"`,
  ];
}
