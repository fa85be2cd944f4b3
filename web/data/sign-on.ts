// What the server offers in the way of single sign-on.
import type { SignOnStatus } from "../../src/server/open-id.js";
import { BASE } from "./base.js";

export const signOnStatus = async (): Promise<SignOnStatus> => (await fetch(`${BASE}/auth/status`)).json();
