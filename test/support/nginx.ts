// A real nginx on loopback, set up from the manual.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { findProgram } from "./programs.js";
import { scratchFolder } from "./reader.js";
import { certificateFor } from "./tls.js";

export const nginx = findProgram(["nginx"], ["/usr/sbin"]);

export async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The manual's pieces of configuration, in order, for a Godwit at `url` that is served under `base`. */
export function blocksOfManual(url, base = "") {
  const manual = readFileSync(new URL("../../docs/server.md", import.meta.url), "utf8");
  return [...manual.matchAll(/```nginx\n(.*?)```/gs)].map(([, block]) =>
    block.replace("http://127.0.0.1:8080", url).replace("location / ", `location ${base}/ `),
  );
}

/** Runs until the test ends, or the function that it gives is called. */
export async function startNginx(port, locations, { tls = false } = {}) {
  const folder = scratchFolder();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const ssl = tls ? "ssl; ssl_certificate cert; ssl_certificate_key key" : "";
  const config = `daemon off; master_process off; pid pid; events {}
    http { access_log off; ${temporary.join(" ")} server { listen 127.0.0.1:${port} ${ssl}; ${locations} } }`;
  for (const [name, content] of Object.entries({ config, ...(tls && certificateFor("127.0.0.1")) })) {
    writeFileSync(join(folder, name), content);
  }
  const child = spawn(nginx, ["-p", folder, "-c", "config", "-e", "stderr"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  async function stop() {
    child.kill();
    await exited;
  }
  onTestFinished(stop);
  await vi.waitFor(() => once(net.connect(port, "127.0.0.1").end(), "connect"), { timeout: 10_000, interval: 20 });
  return stop;
}
