// The address, and moving between pages. Pages write paths as if the app were at the root: the base is added here.
import { signal } from "@preact/signals";
import { options } from "preact";
import { APP_PATH } from "../../src/server/app-paths.js";
import { BASE, withoutBase } from "../data/base.js";

function here() {
  const url = new URL(location.href);
  url.pathname = withoutBase(url.pathname);
  return url;
}

/** Without the base. */
export const address = signal(here());

// Links get the base as they are drawn, so that they also work in a new tab. So do the app's own pictures, such as
// /icon.svg; the server's come with it.
const onVnode = options.vnode;
options.vnode = (vnode) => {
  const props = vnode.props as { href?: unknown; src?: unknown };
  if (BASE && vnode.type === "a" && /^\/(?!\/)/.test(`${props.href}`)) props.href = location.origin + BASE + props.href;
  if (BASE && vnode.type === "img" && /^\/[^/]+$/.test(`${props.src}`)) props.src = BASE + props.src;
  onVnode?.(vnode);
};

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
  const from = withoutBase(location.pathname) + location.search;
  if (replace || to === from) history.replaceState(history.state, "", BASE + to);
  else history.pushState({ from }, "", BASE + to);
  address.value = here();
}

/** Leaves a pane for the one before it, by the history where that leads there, so both back buttons agree. */
export function goUp(parent: string) {
  if (history.state?.from === parent) history.back();
  else go(parent, { replace: true });
}

const isPlainClick = (event: MouseEvent) =>
  !(event.defaultPrevented || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);

addEventListener("popstate", () => {
  address.value = here();
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest?.("a");
  if (!link || link.target || !link.href.startsWith(`${location.origin}${BASE}/`) || !isPlainClick(event)) return;
  const path = withoutBase(link.pathname);
  if (!APP_PATH.test(path)) return;
  event.preventDefault();
  go(path + link.search, { replace: link.hasAttribute("data-replace") });
});
