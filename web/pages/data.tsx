// The page for exporting the user's data, and for importing more.
import { API } from "../data/api.js";
import { ImportSources } from "./import.js";
import { Item, Page, Section } from "./page.js";

export default function Data() {
  return (
    <Page title="Your data" group="Settings">
      <Section title="Export">
        <ul class="items">
          <Item name="Subscriptions" detail="Feeds and folders as OPML, which every reader imports.">
            <a class="button" href={`${API}/export`} download>
              Download OPML
            </a>
          </Item>
          <Item
            name="Everything"
            detail="Feeds, entries, marks, history and published feeds, for another Godwit. It holds your feeds’ passwords."
          >
            <a class="button" href={`${API}/export/full`} download>
              Download all
            </a>
          </Item>
        </ul>
      </Section>
      <Section title="Import" about="Importing twice changes nothing, and the source is never written to.">
        <ImportSources />
      </Section>
    </Page>
  );
}
