import { effect, signal } from "@preact/signals";
import type { Session } from "../../src/server/api/types.js";
import type { SignOnStatus } from "../../src/server/open-id.js";
import { ApiError, api, messageOf, refused } from "./api.js";
import { BASE, ownName } from "./base.js";
import { recallChanges, skipEarlierChanges } from "./changes.js";
import { clearDevice, forgetEntries, recall, remember } from "./device.js";
import { loadFeeds, recallFeeds } from "./feeds.js";
import { recallMarks } from "./marks.js";
import { readOutbox, unsent } from "./outbox.js";

export type Access =
  | { state: "starting" | "signed-out" | "setup-needed" }
  | { state: "failed"; message: string }
  | { state: "signed-in"; session: Session }
  /** The device holds unsent changes of `former`, and someone else has signed in. */
  | { state: "other-user"; session: Session; former: string };

export const access = signal<Access>({ state: "starting" });

/** Set while a session that was left offline has yet to be ended on the server. */
const LEAVING = ownName("leaving");

let deviceSession: Session | undefined;

/** Whether the browser's session is that of the user whose entries the device holds. If not, `access` changes. */
export async function checkSession() {
  const session = await api("GET /session");
  if (!deviceSession || (deviceSession.user.id === session.user.id && deviceSession.user.name === session.user.name)) {
    if (JSON.stringify(session) !== JSON.stringify(deviceSession)) {
      deviceSession = session;
      await remember("session", session);
      if (access.value.state === "signed-in") access.value = { state: "signed-in", session };
    }
    return true;
  }
  await readOutbox();
  if (unsent.value.length) access.value = { state: "other-user", session, former: deviceSession.user.name };
  else await startAfresh();
  return false;
}

export async function startAfresh() {
  await clearDevice();
  location.replace(`${BASE}/`);
}

async function finishLeaving() {
  await api("DELETE /session").catch((error) => {
    if (error.status !== 401) throw error;
  });
  localStorage.removeItem(LEAVING);
}

/** Opens from the device's copy at once where there is one, and else asks the server. */
export async function start() {
  try {
    if (localStorage.getItem(LEAVING)) await finishLeaving();
    deviceSession = await recall("session");
    await recallMarks();
    if (!(deviceSession && (await recallFeeds()))) {
      if (!(await checkSession())) return;
      await Promise.all([loadFeeds(), skipEarlierChanges()]);
    }
    await recallChanges();
    if (deviceSession) access.value = { state: "signed-in", session: deviceSession };
  } catch (error) {
    if (refused.value) await forgetEntries();
    if (error instanceof ApiError && error.code === "setup-needed") access.value = { state: "setup-needed" };
    else if (refused.value || localStorage.getItem(LEAVING)) access.value = { state: "signed-out" };
    else access.value = { state: "failed", message: messageOf(error) };
  }
}

// A session may have been revoked because the device was lost, so its entries go. Unsent marks wait for their user.
effect(() => {
  if (refused.value && access.value.state === "signed-in") void forgetEntries().then(() => location.reload());
});

/** What the server offers in the way of single sign-on. */
export const signOnStatus = async (): Promise<SignOnStatus> => (await fetch(`${BASE}/auth/status`)).json();

export async function signIn(name: string, password: string) {
  await api("POST /session", { body: { name, password } });
  localStorage.removeItem(LEAVING);
  location.reload();
}

/** Clears the device, unsent changes too. Works offline: the server hears of it at the next start. */
export async function signOut() {
  access.value = { state: "starting" };
  const unheard = await api("DELETE /session", { timeout: 5000 }).then(
    () => false,
    (error) => error.status !== 401,
  );
  await clearDevice();
  if (unheard) localStorage.setItem(LEAVING, "yes");
  location.replace(`${BASE}/`);
}
