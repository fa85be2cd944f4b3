/** Saved pages belong to a subscription with the role `removed`: it holds stars, and is never listed or polled. */
export const SAVED_PAGES = { title: "Saved pages", url: "godwit:saved", privateUrl: "godwit:saved-private" };

export const isSavedPages = ({ url }: { url: string }): boolean => url.startsWith(SAVED_PAGES.url);
