// Shows a post or a shared entry as a reader would.
import { inert } from "../data/html.js";
import { Prose } from "../reading/prose.js";

/** The app loads nothing from other hosts, so such a picture is named in its place. */
function withoutRemotePictures(html: string): string {
  const template = inert(html);
  for (const picture of template.content.querySelectorAll("img")) {
    const address = picture.getAttribute("src") ?? "";
    if (!/^(\/|data:)/.test(address)) picture.replaceWith(`[Picture: ${picture.alt || address}]`);
  }
  return template.innerHTML;
}

/** `html` has been made safe by the server. */
export const Preview = ({ html }: { html: string }) => (
  <section class="post-preview" aria-label="Preview">
    {html ? <Prose html={withoutRemotePictures(html)} url={null} image={null} /> : <p class="soft">No text.</p>}
  </section>
);
