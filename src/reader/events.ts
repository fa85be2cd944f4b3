// Tells listeners in this process of a user's new entries and notices.
import { EventEmitter } from "node:events";
import type { ReaderEvents } from "./types.js";

type Name = keyof ReaderEvents;

export function createEvents() {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    on<Heard extends Name>(userId: number, name: Heard, listener: (event: ReaderEvents[Heard]) => void): () => void {
      // A listener's fault is the program's to see, and must not end the refresh that emitted the event.
      const guarded = async (event: ReaderEvents[Heard]) => listener(event);
      const heard = (event: ReaderEvents[Heard]) => void guarded(event).catch((error) => process.emitWarning(error));
      emitter.on(`${userId}:${name}`, heard);
      return () => void emitter.off(`${userId}:${name}`, heard);
    },
    emit<Told extends Name>(userId: number, name: Told, event: ReaderEvents[Told]): void {
      emitter.emit(`${userId}:${name}`, event);
    },
  };
}

export type Events = ReturnType<typeof createEvents>;
