import type { Command } from "commander";
import { messageOf } from "../../errors.js";
import { examples } from "../arguments.js";
import { tuneForPolling } from "../engine.js";
import { noticeLines } from "../notice-text.js";
import { complain, remark } from "../output.js";
import { describeRefresh, failureLines } from "../polling.js";
import type { Session } from "../session.js";
import { stopSignal } from "../signals.js";
import { moment } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("worker")
    .description("poll all users' feeds as they fall due, until stopped")
    .addHelpText("after", examples("worker", "worker --db postgres://godwit@db.example.org/godwit"))
    .action(async () => {
      const signal = stopSignal();
      const reader = await session.reader();
      tuneForPolling();
      const total = { polled: 0, added: 0, failed: 0, requests: 0, bytes: 0 };
      remark("Polling feeds as they fall due. Ctrl-C stops.");
      await reader.work({
        signal,
        onError: (error) => complain(messageOf(error)),
        onRefresh(result) {
          if (!result.polled && !result.offline) return;
          for (const name of Object.keys(total) as (keyof typeof total)[]) total[name] += result[name];
          remark(`${moment(reader.now())} ${describeRefresh(result)}`);
          for (const failure of result.offline ? [] : result.failures) remark(...failureLines(failure));
          for (const notice of result.notices) remark(...noticeLines(notice));
        },
      });
      session.print(total, []);
      remark("Stopped.");
    });
}
