// `godwit serve` and `worker`: the commands that run until they are stopped.
import { once } from "node:events";
import { Option } from "commander";
import { isOn } from "../../environment.js";
import { invalid, messageOf } from "../../errors.js";
import type { ServerOptions } from "../../server/index.js";
import { wholeNumber } from "../arguments.js";
import { command } from "../command.js";
import { tuneForPolling } from "../engine.js";
import { noticeLines } from "../notice-text.js";
import { complain, remark, styled } from "../output.js";
import { describeRefresh, failureLines } from "../polling.js";
import { getReader, print } from "../session.js";
import { stopSignal } from "../signals.js";
import { moment } from "../wording.js";

const LEVELS = ["debug", "info", "warn", "error", "silent"];

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65535) throw invalid(`${port} is not a port. The highest is 65535.`);
  return port;
}

const option = (flags: string, description: string, variable: string) => new Option(flags, description).env(variable);
command("serve", "run the web app and the APIs, and poll feeds as they fall due")
  .addOption(option("--host <address>", "the address to listen on", "GODWIT_HOST").default("127.0.0.1"))
  .addOption(option("--port <number>", "0 picks a free one", "GODWIT_PORT").default(8080).argParser(portNumber))
  .option("--trust-proxy", "believe a reverse proxy's X-Forwarded headers (env: GODWIT_TRUST_PROXY)")
  .option("--no-poll", "leave polling to `godwit worker`")
  .addOption(option("--log-level <level>", "what to log", "GODWIT_LOG_LEVEL").choices(LEVELS).default("info"))
  .examples("serve", "serve --port 3000 --trust-proxy")
  .action(async (options: Omit<ServerOptions, "reader">) => {
    // Node would take an empty host as every address.
    if (!options.host?.trim()) throw invalid("The host is empty. Give an address, such as 127.0.0.1.");
    // Commander would take any value of the variable, "false" too, as yes.
    const trustProxy = options.trustProxy ?? isOn(process.env, "GODWIT_TRUST_PROXY");
    const stop = stopSignal();
    const [{ startServer }, reader] = await Promise.all([import("../../server/index.js"), getReader()]);
    const { url, setupUrl, close } = await startServer({ ...options, trustProxy, reader });
    tuneForPolling();
    print({ url, setupUrl }, [
      ["Godwit is listening at ", styled("cyan", url)],
      ...(setupUrl ? [["Set your password at ", styled("cyan", setupUrl)]] : []),
    ]);
    if (!stop.aborted) await once(stop, "abort");
    await close();
  });

command("worker", "poll all users' feeds as they fall due, until stopped")
  .examples("worker", "worker --db postgres://godwit@db.example.org/godwit")
  .action(async () => {
    const signal = stopSignal();
    const reader = await getReader();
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
    print(total, []);
    remark("Stopped.");
  });
