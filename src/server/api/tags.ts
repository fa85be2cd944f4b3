import type { Services } from "../services.js";

export const tagRoutes = (_: Services) => [];
