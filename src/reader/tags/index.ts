/** The methods of `reader.tags`. */
export const tags = {};
