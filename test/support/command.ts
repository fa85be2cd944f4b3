// Runs the built command, dist/bin/godwit.cjs: `npm run build` comes first.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const commandPath = fileURLToPath(new URL("../../dist/bin/godwit.cjs", import.meta.url));

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^GODWIT_|^NO_COLOR$|_proxy$/i.test(name)),
);

/**
 * The command with a home folder and a database of its own. Call it inside a test, whose end removes them and ends
 * what still runs; in `beforeAll`, pass `{ shared: true }` and call `dispose` yourself.
 *
 * @example
 * const godwit = sandbox();
 * const { status, stdout, stderr } = await godwit.run(["import", "-"], { input: opml });
 * const feeds = await godwit.json(["feeds"]);
 * const server = godwit.start(["serve", "--port", "0"]);
 * const [url] = await server.waitFor(/http:\S+/);
 * await server.stop();
 */
export function sandbox({ shared = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "godwit-"));
  const database = join(folder, "test.db");
  const env = { ...inherited, HOME: folder, XDG_DATA_HOME: join(folder, "data"), GODWIT_DB: database, TZ: "UTC" };
  const running = [];

  /** Options: `env`, and `input` for standard input. */
  function start(args, options = {}) {
    const child = spawn(process.execPath, [commandPath, ...args.map(String)], {
      cwd: folder,
      env: { ...env, ...options.env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    // A command may end without reading its input.
    child.stdin.on("error", () => {}).end(options.input);
    const ended = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
    const stop = (signal = "SIGTERM") => {
      child.kill(signal);
      return ended;
    };
    /** The first match in either output. Fails if the command ends without one. */
    const waitFor = (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (match) resolve(match);
        };
        child.stdout.on("data", look);
        child.stderr.on("data", look);
        look();
        ended.then(({ stderr }) => reject(new Error(`The command ended without ${pattern}: ${stderr}`)));
      });
    running.push(stop);
    return { child, output, ended, stop, waitFor };
  }

  const run = (args, options = {}) => start(args, options).ended;

  /** The value that `--json` prints. Fails unless the command succeeds. */
  async function json(args, options = {}) {
    const { status, stdout, stderr } = await run(["--json", ...args], options);
    if (status !== 0) throw new Error(`godwit ${args.join(" ")} ended with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async function dispose() {
    await Promise.all(running.map((stop) => stop("SIGKILL")));
    rmSync(folder, { recursive: true, force: true });
  }

  if (!shared) onTestFinished(dispose);
  return { folder, database, env, start, run, json, dispose };
}
