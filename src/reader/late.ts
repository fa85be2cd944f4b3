// Wraps a method so that its code is loaded at its first call, and not at the command's start.

/** A method that is loaded when it is first called. */
export const late =
  <Args extends unknown[], Result>(load: () => Promise<(...args: Args) => Promise<Result>>) =>
  async (...args: Args) =>
    (await load())(...args);
