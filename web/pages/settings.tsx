import type { ComponentProps } from "preact";
import { useEffect } from "preact/hooks";
import { keep, usage } from "../data/keep.js";
import { budgets, type Preferences, prefer, preferences } from "../data/preferences.js";
import { showKeys } from "../shell/keys.js";
import { Button } from "../ui/controls.js";
import { Check, Choice } from "../ui/form.js";
import { countEntries, plural, size } from "../ui/format.js";
import { Page, Section } from "./page.js";

type PreferenceProps = { name: keyof Preferences } & ComponentProps<typeof Choice>;

const Preference = ({ name, ...choice }: PreferenceProps) => (
  <Choice {...choice} value={String(preferences.value[name])} onChange={(value) => prefer({ [name]: value })} />
);

function Offline() {
  const { budget } = preferences.value;
  useEffect(() => void keep(), [budget]);
  const options = Object.entries(budgets).map(([name, { entries, bytes }]): [string, string] => [
    name,
    entries ? `Up to ${countEntries(entries)} and ${size(bytes)}` : "Nothing",
  ]);
  return (
    <Section
      title="Offline"
      about="Unread and starred entries are kept on this device with their pictures, from the top of each list. Marks that you make offline are sent later."
    >
      <div class="row">
        <Preference name="budget" label="Keep on this device" options={options} />
      </div>
      <p class="soft small" role="status">
        {usage.value &&
          `Kept now: ${countEntries(usage.value.entries)} and ${plural(usage.value.images, "picture")}, ${size(usage.value.bytes)}.`}
      </p>
      {!isSecureContext && (
        <p class="problem">
          Browsers open an app offline, and keep its pictures, only if it is served over HTTPS or from localhost. This
          address is neither.
        </p>
      )}
    </Section>
  );
}

export default function Settings() {
  return (
    <Page title="Settings" group="Settings">
      <Section title="Appearance" about="These choices hold for this device.">
        <div class="columns pairs">
          <Preference name="theme" label="Theme" options={{ system: "As the system", light: "Light", dark: "Dark" }} />
          <Preference name="order" label="Order" options={{ newest: "Newest first", oldest: "Oldest first" }} />
          <Preference name="font" label="Typeface" options={{ serif: "Serif", sans: "Sans serif" }} />
          <Preference
            name="textSize"
            label="Text size"
            options={{ "1rem": "Small", "1.125rem": "Medium", "1.25rem": "Large", "1.45rem": "Larger" }}
          />
        </div>
        <p class="prose attachment">A bar-tailed godwit flies from Alaska to New Zealand without landing once.</p>
      </Section>
      <Section title="Reading">
        <Check
          label="Mark entries read as I scroll past them"
          hint="On this device, in every list but Starred and searches."
          checked={preferences.value.readOnScroll}
          onChange={({ currentTarget }) => prefer({ readOnScroll: currentTarget.checked })}
        />
      </Section>
      <Offline />
      <Section title="Keyboard">
        <div class="row">
          <Button onClick={showKeys}>Show the keys</Button>
        </div>
      </Section>
    </Page>
  );
}
