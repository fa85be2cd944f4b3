import { computed, signal } from "@preact/signals";
import { api } from "../data/api.js";
import { opened, update } from "./open.js";

/** The entry whose page is being fetched, and the one for which the user prefers the feed's own text. */
export const fetching = signal<number | undefined>(undefined);
const declined = signal<number | undefined>(undefined);

/** The open entry's whole article, unless there is none or the user has turned from it. */
export const wholeArticle = computed(() => {
  const { entry } = opened.value;
  return entry?.id === declined.value ? null : (entry?.articleHtml ?? null);
});

export async function toggleWholeArticle() {
  const { entry } = opened.value;
  if (!entry || fetching.value === entry.id) return;
  declined.value = wholeArticle.value ? entry.id : undefined;
  if (entry.articleHtml) return;
  fetching.value = entry.id;
  try {
    update(await api("POST /entries/{id}/article", { path: [entry.id] }));
  } finally {
    fetching.value = undefined;
  }
}
