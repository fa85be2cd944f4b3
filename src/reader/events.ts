// Tells listeners in this process of a user's new entries and notices.
import { EventEmitter } from "node:events";
import type { ReaderEvents } from "./types.js";

export interface Events {
  on<Name extends keyof ReaderEvents>(
    userId: number,
    name: Name,
    listener: (event: ReaderEvents[Name]) => void,
  ): () => void;
  emit<Name extends keyof ReaderEvents>(userId: number, name: Name, event: ReaderEvents[Name]): void;
}

export function createEvents(): Events {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    on(userId, name, listener) {
      // A listener's fault is the program's to see, and must not end the refresh that emitted the event.
      const guarded = async (event: Parameters<typeof listener>[0]) => listener(event);
      const heard = (event: Parameters<typeof listener>[0]) =>
        void guarded(event).catch((error) => process.emitWarning(error));
      emitter.on(`${userId}:${name}`, heard);
      return () => void emitter.off(`${userId}:${name}`, heard);
    },
    emit: (userId, name, event) => void emitter.emit(`${userId}:${name}`, event),
  };
}
