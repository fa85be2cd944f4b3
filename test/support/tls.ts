import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
// Only `openssl ca` can set both dates in every release, and it wants these.
const CONFIG = `[ca]
default_ca = own
[own]
database = index
serial = serial
new_certs_dir = .
default_md = sha256
policy = any
copy_extensions = copy
[any]
commonName = supplied`;

/** Runs openssl commands in a folder with these files, and gives the key and the certificate that they write. */
function openssl(files, ...commands) {
  const cwd = mkdtempSync(join(tmpdir(), "godwit-tls-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    for (const command of commands) execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
    return { key: readFileSync(join(cwd, "key"), "utf8"), cert: readFileSync(join(cwd, "cert"), "utf8") };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const selfSigned = (name) => openssl({}, `req -x509 ${NEW_KEY} -subj /CN=${name} -keyout key -out cert`);

let authority: { key: string; cert: string };

/** The certificate of the authority behind `certificateFor`, for `HttpOptions.ca` or NODE_EXTRA_CA_CERTS. */
export function testCa() {
  authority ??= selfSigned("Tests");
  return authority.cert;
}

/** `{ key, cert }` for a server with this name or address. Unless it is `trusted`, it is self-signed. */
export function certificateFor(name, { trusted = true, until = new Date("2099-01-01") } = {}) {
  if (!trusted) return selfSigned(name);
  const end = until.toISOString().replace(/[-:T]|\.\d+/g, "");
  return openssl(
    { config: CONFIG, index: "", serial: "01", "ca-cert": testCa(), "ca-key": authority.key },
    `req ${NEW_KEY} -subj /CN=${name} -addext subjectAltName=${isIP(name) ? "IP" : "DNS"}:${name} -keyout key -out csr`,
    `ca -batch -notext -config config -cert ca-cert -keyfile ca-key -startdate 20000101000000Z -enddate ${end} -in csr -out cert`,
  );
}
