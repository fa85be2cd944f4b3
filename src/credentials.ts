/** A feed's user name and password. */
export interface Credentials {
  /** The origin that they were given for. They go only there, or up to `https` on the same host. */
  origin: string;
  username: string;
  password: string;
}

/** A feed's own request headers, by their lower-case names. They go only where a password of that origin would. */
export interface SiteHeaders {
  origin: string;
  headers: Record<string, string>;
}

/** Phones capitalise a name and add a space after it. */
export const foldUserName = (name: string): string => name.trim().normalize("NFKC").toLowerCase();

export const USER_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;
