import { effect, signal } from "@preact/signals";
import { ownName } from "./base.js";

export const budgets = {
  none: { entries: 0, bytes: 0 },
  small: { entries: 500, bytes: 50e6 },
  standard: { entries: 2000, bytes: 200e6 },
  large: { entries: 10_000, bytes: 1e9 },
};

const defaults = {
  theme: "system",
  font: "serif",
  textSize: "1.125rem",
  order: "newest" as "newest" | "oldest",
  hideRead: true,
  readOnScroll: false,
  budget: "standard" as keyof typeof budgets,
  /** The folders that the user has opened or closed. */
  openFolders: [] as [string, boolean][],
  speed: "1",
};

export type Preferences = typeof defaults;

const KEY = ownName("preferences");

const stored = (): Preferences => ({ ...defaults, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") });

/** This device's own choices. */
export const preferences = signal(stored());

export function prefer(changes: Partial<Preferences>) {
  preferences.value = { ...preferences.value, ...changes };
  localStorage.setItem(KEY, JSON.stringify(preferences.value));
}

addEventListener("storage", ({ key }) => {
  if (key === KEY) preferences.value = stored();
});

effect(() => {
  const { theme, font, textSize } = preferences.value;
  const root = document.documentElement;
  root.dataset.theme = theme;
  root.style.setProperty("--text-size", textSize);
  root.style.setProperty("--text-font", `var(--${font})`);
});
