import type { Services } from "../services.js";

export const destinationRoutes = (_: Services) => [];
