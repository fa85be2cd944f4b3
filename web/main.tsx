import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/sidebar.css";
import "./styles/list.css";
import "./styles/narrow.css";
import "./styles/article.css";
import "./styles/pages.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { BASE } from "./data/base.js";
import { lostStars } from "./data/outbox.js";
import { access, start } from "./data/session.js";
import { App } from "./shell/app.js";
import { Gate } from "./shell/gate.js";
import { toast } from "./ui/toast.js";

const Root = () => (access.value.state === "signed-in" ? <App /> : <Gate access={access.value} />);

render(<Root />, document.getElementById("app") as HTMLElement);
void start();
effect(() => {
  if (lostStars.value)
    toast("An entry that you starred or tagged had been removed meanwhile, so it could not be kept.");
});

// Only HTTPS and localhost have service workers. Elsewhere the app works while it is online.
navigator.serviceWorker?.register(`${BASE}/sw.js`).catch(() => {});
// Pasting the first-run link into the open app changes only the fragment.
addEventListener("hashchange", () => access.value.state === "setup-needed" && location.reload());
