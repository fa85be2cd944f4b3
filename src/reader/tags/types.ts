// The user's own tags, as the library gives them.

export interface EntryTag {
  name: string;
  /** The entries that have it. */
  count: number;
  unread: number;
}

export interface TagChanges {
  add?: string[];
  remove?: string[];
  /** When a change was made earlier, offline. It does not undo a newer one. */
  at?: Date;
}

export interface Tagged {
  /** How many of the ids were those of entries. */
  tagged: number;
  unknown: number[];
}
