// Godwit's errors. Browsers load this file too, so it imports nothing of Node's.

/** Every failure that Godwit foresees. `code` is stable; `message` is one line for the user. */
export class GodwitError extends Error {
  override readonly name: string = "GodwitError";

  constructor(
    readonly code: string,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export const invalid = (message: string) => new GodwitError("invalid-argument", message);

/** Trouble with the whole database, which no one feed, file or request is to blame for. */
export const isDatabaseTrouble = (error: unknown): boolean =>
  error instanceof GodwitError && error.code.startsWith("database-");

/** A failure of the one feed, file or request at hand. Any other error is the database's, or a fault of Godwit's own. */
export const isForeseen = (error: unknown): error is GodwitError =>
  error instanceof GodwitError && !isDatabaseTrouble(error);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The operating system's words for its error, without the call and the path that Node adds. */
export const systemReason = (error: unknown): string | undefined =>
  process
    .getBuiltinModule("node:util")
    .getSystemErrorMap()
    .get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];

export function fileError(action: "read" | "write", file: string, cause: unknown): GodwitError {
  const message = `Cannot ${action} ${file}: ${systemReason(cause) ?? messageOf(cause)}.`;
  return new GodwitError(action === "read" ? "unreadable-file" : "unwritable-file", message, { cause });
}
