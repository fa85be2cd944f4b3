// Reads environment variables that turn something on.
import { invalid } from "./errors.js";

export function isOn(env: Record<string, string | undefined>, name: string): boolean {
  const value = env[name]?.trim() ?? "";
  if (!/^(1|true|yes|0|false|no|)$/i.test(value)) throw invalid(`${name} must be true or false.`);
  return /^[1ty]/i.test(value);
}
