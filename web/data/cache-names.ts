/** Shared by the app, which fills and clears these caches, and the service worker, which answers from them. */
export const IMAGE_CACHE = "godwit-images";
export const ICON_CACHE = "godwit-icons";
