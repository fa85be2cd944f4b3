export { htmlToText } from "./html-line.js";
export { htmlToReadable } from "./html-readable.js";
