import { anyDue } from "../../store/claims.js";
import type { Context } from "../context.js";
import type { RefreshOptions, RefreshResult } from "../types.js";
import { tidy } from "./recover.js";
import { emptyTally } from "./report.js";

export async function refresh(context: Context, options: RefreshOptions = {}): Promise<RefreshResult> {
  await tidy(context);
  // Often nothing is due, and loading the parser would be half of such a command's time.
  if (!options.all && !options.feeds?.length && !(await anyDue(context.store, context.now()))) return emptyTally();
  const { noLoad, pollRound } = await import("../polling/round.js");
  return pollRound(context, options, noLoad(context));
}
