import type { Services } from "../services.js";

export const savedPageRoutes = (_: Services) => [];
