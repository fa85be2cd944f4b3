import { computed, signal } from "@preact/signals";
import { ApiError, api, messageOf } from "../data/api.js";
import { toast } from "../ui/toast.js";
import { opened, update } from "./open.js";

/** The entry whose page is being fetched, and the one for which the user prefers the feed's own text. */
export const fetching = signal<number | undefined>(undefined);
const declined = signal<number | undefined>(undefined);

/** The open entry's whole article, unless there is none or the user has turned from it. */
export const wholeArticle = computed(() => {
  const { entry } = opened.value;
  return entry?.id === declined.value ? null : (entry?.articleHtml ?? null);
});

/** The server answers 422 where the request was sound and the fault lies with another site. */
const isSitesFault = (error: unknown) => error instanceof ApiError && error.status === 422;

export async function toggleWholeArticle() {
  const { entry } = opened.value;
  if (!entry || fetching.value === entry.id) return;
  declined.value = wholeArticle.value ? entry.id : undefined;
  if (entry.articleHtml) return;
  fetching.value = entry.id;
  try {
    update(await api("POST /entries/{id}/article", { path: [entry.id] }));
  } catch (error) {
    if (!isSitesFault(error)) throw error;
    const site = URL.parse?.(entry.url ?? "")?.hostname ?? "";
    toast(`The publisher’s site ${site} didn’t give the article. ${messageOf(error)}`);
  } finally {
    fetching.value = undefined;
  }
}
