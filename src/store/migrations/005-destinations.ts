import type { Session } from "../store.js";

export const destinations = ({ dialect: { types } }: Session): string[] => [
  `create table destinations (id ${types.id}, "userId" bigint not null references users on delete cascade,
    name text not null, kind text not null, url text not null, secrets text not null, private smallint,
    "onStar" smallint not null, "createdAt" bigint not null, unique ("userId", name))`,
  `create table deliveries (id ${types.id}, "destinationId" bigint not null references destinations on delete cascade,
    "messageId" text not null, cause text not null, "entryId" bigint, title text not null, status text not null,
    attempts integer not null, error text, "createdAt" bigint not null, "triedAt" bigint, "nextTryAt" bigint)`,
  `create index deliveries_entry on deliveries ("entryId", "destinationId")`,
  `create index deliveries_status on deliveries ("destinationId", status, "createdAt")`,
];
