export type DestinationTables = Record<never, never>;
