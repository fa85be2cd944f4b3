// Keeps a method's code out of the command's start.

/** A method that is loaded when it is first called. */
export const late =
  <Args extends unknown[], Result>(load: () => Promise<(...args: Args) => Promise<Result>>) =>
  async (...args: Args) =>
    (await load())(...args);
