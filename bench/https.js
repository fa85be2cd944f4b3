// A thousand feeds over HTTPS, with names to look up, handshakes, delays and ten dead domains. Linux only: it runs in
// network and mount namespaces of its own, so that the system's resolver is used and nothing can leave.
// Usage: node bench/https.js [--feeds 1000] [--seed 1] [--rounds 5]
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "./support/measure.js";

const unshare = ["--net", "--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, no_proxy: "*" };

if (spawnSync("unshare", [...unshare, "sh", "-c", "ip link set lo up && openssl version"], { env }).status !== 0) {
  console.log("\nSkipped the refresh over HTTPS, which needs unshare with the right to use it, ip and openssl.");
} else {
  const folder = scratchFolder();
  writeFileSync(join(folder, "resolv.conf"), "nameserver 127.0.0.1\n");
  // Other sources of names, such as systemd's, answer from outside the namespace.
  writeFileSync(join(folder, "nsswitch.conf"), "hosts: files dns\n");
  const script = `ip link set lo up
    for file in resolv.conf nsswitch.conf; do mount --bind "$0/$file" "/etc/$file"; done
    exec "$@"`;
  const measure = [process.execPath, fileURLToPath(new URL("https/measure.js", import.meta.url))];
  const command = ["sh", "-ec", script, folder, ...measure, ...process.argv.slice(2)];
  process.exitCode = spawnSync("unshare", [...unshare, ...command], { env, stdio: "inherit" }).status ?? 1;
}
