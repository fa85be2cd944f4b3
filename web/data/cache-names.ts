/** Shared by the app, which fills and clears these caches, and the service worker, which answers from them. */
export const PICTURE_CACHES = { images: "godwit-images", thumbnails: "godwit-thumbnails" };
export const ICON_CACHE = "godwit-icons";
