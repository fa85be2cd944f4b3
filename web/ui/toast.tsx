import { signal } from "@preact/signals";
import { messageOf } from "../data/api.js";

/** Takes something back, and may give a sentence that says so. */
type Undo = () => unknown;

const shown = signal<{ message: string; undo?: Undo } | undefined>(undefined);
let lastOffer: { message: string; undo: Undo } | undefined;
let timer: ReturnType<typeof setTimeout>;

export function toast(message: string, undo?: Undo) {
  shown.value = { message, undo };
  if (undo) lastOffer = { message, undo };
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      shown.value = undefined;
    },
    undo ? 12_000 : 3000 + message.length * 40,
  );
}

/** Runs what a button or a key asked for, and says so if it fails. */
export async function attempt(work: () => unknown) {
  try {
    await work();
  } catch (error) {
    toast(messageOf(error));
  }
}

/** Works also after the toast that offered it has gone, so it says what it did. After a failure it is offered again. */
export async function undo() {
  const offer = lastOffer;
  if (!offer) return;
  lastOffer = undefined;
  try {
    const said = await offer.undo();
    toast(typeof said === "string" ? said : `Undone: ${offer.message}`);
  } catch (error) {
    toast(messageOf(error), offer.undo);
    lastOffer = offer;
  }
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {shown.value && (
        <div class="toast">
          {shown.value.message}
          {shown.value.undo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
