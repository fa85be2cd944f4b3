import { useEffect, useState } from "preact/hooks";
import { messageOf, reachable } from "../data/api.js";

export interface Loaded<Value> {
  value?: Value;
  problem?: string;
  /** The old value stays until the new one is there. */
  reload: () => void;
}

/** Loads when `inputs` change, and again after a failure once the server is back. */
export function useLoad<Value>(load: () => Promise<Value>, inputs: unknown[] = []): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; problem?: string; of?: unknown[] }>({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((count) => count + 1);
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value, of: inputs }),
      (error) => {
        // What is shown may hold a form that is half filled in.
        const isSame = state.of?.every((input, index) => input === inputs[index]);
        if (wanted) setState({ ...(isSame && state), problem: messageOf(error) });
      },
    );
    return () => {
      wanted = false;
    };
  }, [round, ...inputs]);
  useEffect(() => {
    if (reachable.value && state.problem) reload();
  }, [reachable.value]);
  return { value: state.value, problem: state.problem, reload };
}
