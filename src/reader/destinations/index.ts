/** The methods of `reader.destinations`. */
export const destinations = {};
