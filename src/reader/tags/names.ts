// Checks the names that users give tags.
import { invalid } from "../../errors.js";
import { cleanTag, MAX_TAG_LENGTH } from "../../query/tags.js";

export { cleanTag, tagKey } from "../../query/tags.js";

export function checkedTag(name: string): string {
  if (typeof name !== "string") throw invalid("A tag's name must be text.");
  if (name.trim().length > MAX_TAG_LENGTH) throw invalid(`A tag's name may have ${MAX_TAG_LENGTH} characters at most.`);
  const clean = cleanTag(name);
  if (!clean) throw invalid("A tag needs a name.");
  return clean;
}
