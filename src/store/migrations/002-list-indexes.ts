export const listIndexes = (): string[] => [
  // Without these two, a list of read entries walks past all the unread ones that are newer.
  `create index entries_read on entries ("userId", "placedAt", "datedAt", id) where read = 1`,
  `create index entries_feed_read on entries ("subscriptionId", "placedAt", "datedAt", id) where read = 1`,
  `create index subscriptions_folder on subscriptions ("userId", role, folder)`,
];
