// The built command, as users run it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

export const COMMAND = fileURLToPath(new URL("../../dist/bin/godwit.cjs", import.meta.url));

/** Gives what the command prints. */
export async function runCommand(database, ...args) {
  const all = [COMMAND, "--db", database, ...args.map(String)];
  return (await promisify(execFile)(process.execPath, all, { maxBuffer: 1e8 })).stdout;
}

/** `godwit serve` on a port that the system picks. */
export async function serve(database, ...args) {
  const all = [COMMAND, "--db", database, "serve", "--port", "0", "--log-level", "warn", ...args];
  const child = spawn(process.execPath, all, { stdio: ["ignore", "pipe", "inherit"] });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  const ended = once(child, "exit");
  const failed = ended.then(() => Promise.reject(new Error("godwit serve ended.")));
  const url = /http:\/\/[\d.:]+/.exec(await Promise.race([once(child.stdout, "data"), failed]))[0];
  const agent = new Agent({ keepAlive: true });
  return {
    pid: child.pid,
    /** A body is bytes, a form's text, or else JSON. Resolves at the last byte, to a function that reads the answer. */
    async send({ path, body, method = body ? "POST" : "GET", headers: given }) {
      const isJson = body?.constructor === Object;
      const headers = { "accept-encoding": "gzip", ...given };
      if (isJson) headers["content-type"] = "application/json";
      if (typeof body === "string") headers["content-type"] = "application/x-www-form-urlencoded";
      const sent = request(url + path, { agent, headers, method });
      const [response] = await once(sent.end(isJson ? JSON.stringify(body) : body), "response");
      const bytes = await buffer(response);
      if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}: ${bytes}`);
      return () => {
        const plain = response.headers["content-encoding"] ? gunzipSync(bytes) : bytes;
        return response.headers["content-type"]?.startsWith("application/json") ? JSON.parse(plain) : plain;
      };
    },
    /** Milliseconds that its main thread has run, which other work on the machine does not inflate. Linux only. */
    busyTime() {
      const path = `/proc/${child.pid}/schedstat`;
      return existsSync(path) ? Number.parseInt(readFileSync(path, "utf8"), 10) / 1e6 : Number.NaN;
    },
    async stop() {
      process.off("exit", kill);
      kill();
      await ended;
    },
  };
}
