import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../data/api.js";
import { Problem } from "./controls.js";
import { toast } from "./toast.js";

/** The text of the form's field of that name. A ticked box gives "on", and anything absent "". */
export type Values = (name: string) => string;

/** The fields that the user has changed. Sending the others would undo what was saved since the form was opened. */
export const changesTo = <Fields extends object>(shown: { [Name in keyof Fields]?: unknown }, typed: Fields) =>
  Object.fromEntries(
    Object.entries(typed).filter(([name, value]) => value !== shown[name as keyof Fields]),
  ) as Partial<Fields>;

interface FormProps {
  submit: string;
  onSubmit: (values: Values, form: HTMLFormElement) => unknown;
  children?: ComponentChildren;
  /** Stands beside the submit button. */
  beside?: ComponentChildren;
}

/** Shows a failure in place, and keeps what was typed. */
export function Form({ submit, onSubmit, children, beside }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const send = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    setBusy(true);
    setProblem("");
    try {
      await onSubmit((name) => String(data.get(name) ?? ""), form);
    } catch (error) {
      // The user may have left the page, or closed the dialog, while it was sent.
      (form.isConnected ? setProblem : toast)(messageOf(error));
    }
    setBusy(false);
  };
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void send(event.currentTarget);
      }}
    >
      {children}
      <Problem text={problem} />
      <div class="row">
        <button type="submit" class="button primary" aria-busy={busy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}

let lastId = 0;

/** Preact's own hook counts anew in each root, so a dialog's labels would point at the page's fields. */
const useId = () => useState(() => `field-${++lastId}`)[0];

type FieldProps = { label: string; hint?: ComponentChildren; rows?: number } & InputHTMLAttributes<HTMLInputElement>;

export function Field({ label, hint, rows, ...input }: FieldProps) {
  const id = useId();
  const Control = (rows ? "textarea" : "input") as "input";
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <Control id={id} dir="auto" aria-describedby={hint ? `${id}-hint` : undefined} {...{ rows }} {...input} />
      {hint && (
        <p id={`${id}-hint`} class="soft small">
          {hint}
        </p>
      )}
    </div>
  );
}

type SuggestingProps = Pick<FieldProps, "label" | "name" | "placeholder" | "defaultValue" | "maxLength"> & {
  names: string[];
};

/** A field that offers the user's own names in place of what the browser remembers. */
export function Suggesting({ names, ...field }: SuggestingProps) {
  const id = useId();
  return (
    <>
      <Field {...field} list={id} autocomplete="off" />
      <datalist id={id}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

/** For names and addresses, which a phone must not correct. */
export const verbatim = { autocapitalize: "none", autocorrect: "off", spellcheck: false } as const;
/** For those that are typed once, which the browser should not offer again either. */
export const typedOnce = { ...verbatim, autocomplete: "off" } as const;
export const webAddress = { ...typedOnce, inputMode: "url", required: true } as const;
export const newPassword = {
  type: "password",
  autocomplete: "new-password",
  minLength: 8,
  required: true,
  hint: "At least 8 characters.",
} as const;

/** A new password, which can be shown to check it for slips. Preact's types take only one `type` at a time. */
export function NewPassword({ label }: { label: string }) {
  const [shown, setShown] = useState(false);
  const type = (shown ? "text" : "password") as "password";
  return (
    <div class="field">
      <Field label={label} name="password" {...newPassword} {...verbatim} type={type} />
      <Check label="Show it" checked={shown} onChange={() => setShown(!shown)} />
    </div>
  );
}

interface ChoiceProps {
  label: string;
  name?: string;
  /** The one chosen at first. */
  value?: string;
  /** Each value's label. Pairs keep their order where an object would put numbers first. */
  options: Record<string, string> | [value: string, label: string][];
  onChange?: (value: string) => unknown;
}

export function Choice({ label, name, value, options, onChange }: ChoiceProps) {
  const id = useId();
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const [chosen, setChosen] = useState(value ?? pairs[0]?.[0]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        value={chosen}
        onChange={({ currentTarget }) => {
          setChosen(currentTarget.value);
          onChange?.(currentTarget.value);
        }}
      >
        {pairs.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

type CheckProps = Pick<FieldProps, "label" | "hint" | "name" | "checked" | "onChange"> & { on?: boolean };

/** `on` is how it starts. */
export function Check({ label, hint, on, ...input }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" defaultChecked={on} {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
