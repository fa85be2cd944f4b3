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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
