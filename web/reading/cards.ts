import { computed } from "@preact/signals";
import { api } from "../data/api.js";
import { feeds, loadFeeds } from "../data/feeds.js";
import { isInFolder } from "./kept.js";
import { view } from "./view.js";

/** The feeds of the present view, if it is a feed or a folder. */
export const viewFeeds = computed(() => {
  const { feed, folder } = view.value?.filter ?? {};
  return feeds.value.filter((one) => (folder === undefined ? one.id === feed : isInFolder(one, folder)));
});

/** The choice is each feed's own. A folder goes by most of its feeds, so that adding one does not switch it. */
export const showsCards = computed(
  () => viewFeeds.value.filter((feed) => feed.cards).length * 2 > viewFeeds.value.length,
);

export async function toggleCards() {
  const cards = !showsCards.value;
  const ids = viewFeeds.value.flatMap((feed) => (feed.cards === cards ? [] : feed.id));
  const { failed } = await api("POST /feeds/bulk", { body: { ids, action: "edit", changes: { cards } } });
  await loadFeeds();
  if (failed[0]) throw new Error(failed[0].message);
}
