export const leaseHolder = (): string[] => [`alter table subscriptions add column "leaseHolder" text`];
