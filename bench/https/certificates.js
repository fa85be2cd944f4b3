import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** An RSA certificate for every name in a domain, with its intermediate. `rootFile` is for NODE_EXTRA_CA_CERTS. */
export function makeCertificates(folder, domain) {
  function make(name, subject, more = "") {
    const command = `req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=${subject} -keyout ${name}.key -out ${name}.pem ${more}`;
    execFileSync("openssl", command.trim().split(" "), { cwd: folder, stdio: "pipe" });
  }
  const by = (issuer) => `-CA ${issuer}.pem -CAkey ${issuer}.key`;
  make("root", "Root");
  make("intermediate", "Intermediate", by("root"));
  make(
    "leaf",
    domain,
    `${by("intermediate")} -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:*.${domain}`,
  );
  const read = (name) => readFileSync(join(folder, name), "utf8");
  return {
    key: read("leaf.key"),
    cert: read("leaf.pem") + read("intermediate.pem"),
    rootFile: join(folder, "root.pem"),
  };
}
