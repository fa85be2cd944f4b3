// Accounts at an OpenID provider, each linked to one user.
import type { Session } from "../store.js";

export const identities = ({ dialect: { types } }: Session): string[] => [
  `create table identities (id ${types.id}, "userId" bigint not null references users on delete cascade,
    issuer text not null, subject text not null, name text, "createdAt" bigint not null, unique (issuer, subject))`,
];
