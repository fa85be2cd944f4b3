// Tags, duplicates, the further actions of rules, and a search index for the new operators.
import type { Session } from "../store.js";

export async function* tags({ dialect }: Session): AsyncGenerator<string> {
  yield* [
    `create table "entryTags" ("entryId" bigint not null references entries on delete cascade, key text not null,
      "userId" bigint not null, name text not null, present smallint not null, "changedAt" bigint not null,
      "placedAt" bigint not null, "datedAt" bigint not null, primary key ("entryId", key)) ${dialect.types.keyed}`,
    `create index entry_tags_place on "entryTags" ("userId", key, "placedAt", "datedAt", "entryId") where present = 1`,
    `create index entry_tags_arrival on "entryTags" ("userId", key, "entryId") where present = 1`,
    "alter table queries add tag text",
    "alter table queries add send text",
    "alter table entries add story bigint",
    "alter table entries add duplicate smallint not null default 0",
  ];
}
