// What each kind of destination asks of the user, for the reader's checks, the command's help and the app's form.
import type { DestinationKind } from "./destination.js";

interface KindOfDestination {
  label: string;
  /** Which address to give. */
  address: string;
  /** What it may sign in with, beside headers. */
  takes: ("token" | "login" | "client")[];
  /** It takes nothing without a sign-in. */
  needsSignIn?: boolean;
}

export const KINDS: Record<DestinationKind, KindOfDestination> = {
  webhook: { label: "Webhook", address: "Any address that takes a POST of JSON", takes: ["token", "login"] },
  ntfy: { label: "ntfy", address: "The topic's address, as in https://ntfy.sh/my-topic", takes: ["token", "login"] },
  discord: { label: "Discord", address: "The URL of a channel's webhook", takes: [] },
  slack: { label: "Slack", address: "The URL of an incoming webhook", takes: [] },
  linkding: { label: "Linkding", address: "The address of your Linkding", takes: ["token"], needsSignIn: true },
  readeck: { label: "Readeck", address: "The address of your Readeck", takes: ["token"], needsSignIn: true },
  wallabag: {
    label: "Wallabag",
    address: "The address of your Wallabag",
    takes: ["login", "client"],
    needsSignIn: true,
  },
};
