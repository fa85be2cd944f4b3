const MOST_DEVICES = 10_000;

/**
 * Gives a device's marks and places their times on the server's clock. Only a mark's age is taken from the device, so its clock
 * may be wrong. A mark without a time is made now.
 */
export function createMarkClock() {
  /** Each device's latest mark, by its own clock and by the server's. */
  const latest = new Map<number, { device: number; server: number }>();

  return (deviceId: number, now: number, { at, sentAt = now }: { at?: number; sentAt?: number }): Date | undefined => {
    if (at === undefined) return;
    const last = latest.get(deviceId);
    let server = Math.max(0, Math.round(now - Math.max(0, sentAt - at)));
    if (!last || at >= last.device) {
      // A slow request makes its marks look later than they were, and they must not beat this device's next ones.
      server = Math.min(now, Math.max(server, last?.server ?? 0));
    }
    if (!last || at >= last.device || server >= last.server) {
      if (latest.size >= MOST_DEVICES) latest.clear();
      latest.set(deviceId, { device: at, server });
    }
    return new Date(server);
  };
}
