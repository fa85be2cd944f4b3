const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** Makes text safe to put in HTML or XML, between tags or in a quoted attribute. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (character) => ESCAPES[character] ?? "");

/** Plain text as HTML that shows the same, line breaks included. */
export const textToHtml = (text: string): string =>
  text.replace(/[&<>]/g, (character) => ESCAPES[character] ?? "").replace(/\r?\n/g, "<br>\n");
