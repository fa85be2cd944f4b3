// The button and the key that send the open entry to a destination.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { EntrySummary, Routes } from "../../src/server/api/types.js";
import { api } from "../data/api.js";
import { Button, Tool } from "../ui/controls.js";
import { showDialog } from "../ui/dialog.js";
import { attempt, toast } from "../ui/toast.js";

export type Destination = Routes["GET /destinations"]["answer"][number];

const destinations = signal<Destination[]>([]);

export async function loadDestinations() {
  destinations.value = await api("GET /destinations");
  return destinations.value;
}

async function sendTo({ id, name }: Destination, entryId: number) {
  toast(`Sending to ${name}…`);
  const { status, error } = await api("POST /destinations/{id}/send", { path: [id], body: { entryId } });
  const outcome = { delivered: "Sent to", pending: "Godwit will keep trying to send it to", failed: "Not sent to" };
  toast(`${outcome[status]} ${name}. ${error ?? ""}`.trim());
}

/** Asks first, even with one destination: a stray key must not post to a team's channel. */
export async function chooseAndSend(entry: EntrySummary) {
  const all = await loadDestinations();
  showDialog("Send to", (close) => (
    <>
      {all.length === 0 && <p>You have no destination yet.</p>}
      {all.map((destination) => (
        <Button
          key={destination.id}
          onClick={() => {
            close();
            void attempt(() => sendTo(destination, entry.id));
          }}
        >
          <bdi>{destination.name}</bdi>
        </Button>
      ))}
      <div class="row">
        <a class="grow" href="/destinations" onClick={close}>
          {all.length === 0 ? "Add a destination" : "Destinations and deliveries"}
        </a>
        <Button onClick={close}>Cancel</Button>
      </div>
    </>
  ));
}

/** Takes no room until the user has a destination. */
export function SendTool({ entry }: { entry: EntrySummary }) {
  useEffect(() => void loadDestinations().catch(() => {}), []);
  if (destinations.value.length === 0) return null;
  return <Tool icon="send" label="Send to…" shortcut="Shift+s" onClick={() => chooseAndSend(entry)} />;
}
