// The methods of `reader.destinations`: all that these files export.
export * from "./deliveries.js";
export * from "./manage.js";
