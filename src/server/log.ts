import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from "pino";
import { messageOf } from "../errors.js";

/** A paid feed's secret can be in any part of its URL but the host. */
export function withoutSecrets(text: string): string {
  return text.replace(/\b(?:https?|postgres(?:ql)?):\/\/\S+/gi, (found) => {
    const url = URL.parse(found);
    return url ? `${url.protocol}//${url.host}/…` : "…";
  });
}

/** A log that cannot be written, as on a full disk, drops its lines and does not end the server. */
const standardError = () => destination({ fd: 2, sync: true, maxLength: 1_000_000 }).on("error", () => {});

/** JSON lines, on standard error unless told otherwise. */
export function createLog(level = "info", stream: DestinationStream = standardError()): Logger {
  const err = (error: unknown) => ({
    message: withoutSecrets(messageOf(error)),
    ...(error instanceof Error && {
      code: "code" in error ? error.code : undefined,
      stack: withoutSecrets(error.stack ?? ""),
    }),
  });
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino(
    { level, base: undefined, timestamp: stdTimeFunctions.isoTime, formatters, serializers: { err } },
    stream,
  );
}
