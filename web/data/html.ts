/** HTML in a template, where nothing of it loads or runs. */
export function inert(html: string): HTMLTemplateElement {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template;
}
