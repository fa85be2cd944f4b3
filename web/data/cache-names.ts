// Shared by the app, which fills and clears these caches, and the service worker, which answers from them.
import { ownName } from "./base.js";

export const PICTURE_CACHES = { images: ownName("godwit-images"), thumbnails: ownName("godwit-thumbnails") };
export const ICON_CACHE = ownName("godwit-icons");
