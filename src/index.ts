export { GodwitError } from "./errors.js";
