import { signal } from "@preact/signals";
import { messageOf } from "../data/api.js";

const shown = signal<{ message: string; undo?: () => unknown } | undefined>(undefined);
let lastUndo: (() => unknown) | undefined;
let timer: ReturnType<typeof setTimeout>;

export function toast(message: string, undo?: () => unknown) {
  shown.value = { message, undo };
  lastUndo = undo ?? lastUndo;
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

/** Works also after the toast that offered it has gone, and again after a failure. */
export async function undo() {
  await lastUndo?.();
  lastUndo = undefined;
  shown.value = undefined;
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {shown.value && (
        <div class="toast">
          {shown.value.message}
          {shown.value.undo && (
            <button type="button" onClick={() => attempt(undo)}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
