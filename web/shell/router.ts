import { signal } from "@preact/signals";
import { APP_PATH } from "./paths.js";

export const address = signal(new URL(location.href));

/** The decoded parts of the path. */
export function segments() {
  const parts = address.value.pathname.split("/").filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

export const parameter = (name: string) => address.value.searchParams.get(name);

/** The present address, with one parameter changed. */
export function withParameter(name: string, value: string | number | null) {
  const url = new URL(address.value);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, String(value));
  return url.pathname + url.search;
}

export function go(to: string, { replace = false } = {}) {
  const from = location.pathname + location.search;
  if (replace || to === from) history.replaceState(history.state, "", to);
  else history.pushState({ from }, "", to);
  address.value = new URL(location.href);
}

/** Leaves a pane for the one before it, by the history where that leads there, so both back buttons agree. */
export function goUp(parent: string) {
  if (history.state?.from === parent) history.back();
  else go(parent, { replace: true });
}

const isPlainClick = (event: MouseEvent) =>
  !(event.defaultPrevented || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);

addEventListener("popstate", () => {
  address.value = new URL(location.href);
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest?.("a");
  if (!link || link.target || link.origin !== location.origin || !APP_PATH.test(link.pathname)) return;
  if (!isPlainClick(event)) return;
  event.preventDefault();
  go(link.pathname + link.search, { replace: link.hasAttribute("data-replace") });
});
