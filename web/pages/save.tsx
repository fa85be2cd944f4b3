import { api } from "../data/api.js";
import { keepNow } from "../data/live.js";
import { go, parameter } from "../shell/router.js";
import { Field, Form, type Values, webAddress } from "../ui/form.js";
import { toast } from "../ui/toast.js";
import { Page, Section } from "./page.js";

/** The first address in a text, without the sentence's punctuation. Brackets that open within it belong to it. */
const addressIn = (text: string) =>
  /https?:\/\/(?:[^\s()<>"“”«»。，]|\([^\s()]*\))+/i.exec(text)?.[0].replace(/[.,;:!?'’…]{1,9}$/, "");

/** A phone's share sheet puts the address in any of these parameters. */
export const sharedAddress = () =>
  parameter("url") || addressIn(`${parameter("text") ?? ""} ${parameter("title") ?? ""}`);

function bookmarklet() {
  const here = JSON.stringify(`${location.origin}${location.pathname}?`);
  return `javascript:void open(${here}+new URLSearchParams({url:location.href,title:document.title}))`;
}

// Any site can link here, so nothing is saved until the user presses the button.
export default function Save() {
  const shared = sharedAddress();
  const save = async (values: Values, form: HTMLFormElement) => {
    const url = values("url").trim();
    const title = (url === shared && parameter("title")?.slice(0, 500)) || undefined;
    const entry = await api("POST /entries/save", { body: { url, title } });
    void keepNow();
    toast(entry.html ? "Saved with your stars" : "Only the link was saved. The page may need a sign-in or scripts.");
    if (form.isConnected) go(`/starred?entry=${entry.id}`, { replace: true });
  };
  const follow = shared && (
    <a class="button" href={`/add?${new URLSearchParams({ url: shared })}`}>
      Follow this site instead
    </a>
  );
  return (
    <Page title="Save a page" parent="/add">
      <Section title="Save for later" about="Its article is kept with your stars, to read offline and to search.">
        <Form submit="Save" onSubmit={save} beside={follow}>
          <Field label="Address" name="url" defaultValue={shared} {...webAddress} />
        </Form>
      </Section>
      <Section
        title="Save from anywhere"
        about="Drag this link to your browser’s bookmarks. On a phone, install the app and share a page to it."
      >
        <div class="row">
          <a class="button" href={bookmarklet()} onClick={(event) => event.preventDefault()}>
            Save to Godwit
          </a>
        </div>
      </Section>
    </Page>
  );
}
