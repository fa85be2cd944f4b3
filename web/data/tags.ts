// The user's tags, as the sidebar lists them.
import { computed, signal } from "@preact/signals";
import { withTag } from "../../src/query/tags.js";
import { api } from "./api.js";
import { recall, remember } from "./device.js";
import { unsent } from "./outbox.js";

const listed = signal<string[]>([]);
const collator = new Intl.Collator(undefined, { numeric: true });

export const tags = computed(() => listed.value.toSorted(collator.compare));

/** With the tags that the server has yet to hear of. */
function list(names: string[]) {
  listed.value = unsent
    .peek()
    .reduce((all, change) => ("tag" in change && change.on ? withTag(all, change) : all), names);
}

// A new tag stays listed between leaving the outbox and the server's next list.
unsent.subscribe(() => list(listed.peek()));

export async function recallTags() {
  list((await recall("tags")) ?? []);
}

export async function loadTags() {
  list((await api("GET /tags")).map(({ name }) => name));
  await remember("tags", listed.value);
}
