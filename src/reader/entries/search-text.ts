export { toIndexed } from "../../store/search-text.js";
