import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const CODINGS = {
  // Brotli's default, 11, is meant for files compressed once, and is some fifty times slower.
  br: (bytes: Uint8Array) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: (bytes: Uint8Array) => promisify(gzip)(bytes),
};

/** The weight that a header such as `Accept-Encoding` or `A-IM` gives each of its tokens. */
export function weightsOf(header: string | null): Map<string, number> {
  const choices = (header ?? "").toLowerCase().split(",");
  return new Map(
    choices.map((choice) => [choice.split(";")[0]?.trim() ?? "", Number(/;\s*q=([\d.]+)/.exec(choice)?.[1] ?? 1)]),
  );
}

function chooseCoding(request: Request): keyof typeof CODINGS | undefined {
  const weights = weightsOf(request.headers.get("accept-encoding"));
  const weight = (coding: string) => weights.get(coding) ?? weights.get("*") ?? 0;
  const best = weight("br") >= weight("gzip") ? "br" : "gzip";
  return weight(best) > 0 && weight(best) >= (weights.get("identity") ?? 0) ? best : undefined;
}

/** A response whose length and checksums, which cover the bytes as sent, come ahead of the body. */
export async function respond(
  request: Request,
  text: string,
  { status, headers, compress }: { status: number; headers: Headers; compress: boolean },
): Promise<Response> {
  const plain = new TextEncoder().encode(text);
  const coding = compress ? chooseCoding(request) : undefined;
  const body = coding ? await CODINGS[coding](plain) : plain;
  const isHead = request.method === "HEAD";
  const digest = (algorithm: string) => createHash(algorithm).update(body).digest("base64");
  if (coding) headers.set("content-encoding", coding);
  headers.set("content-length", `${body.length}`);
  headers.set("content-md5", digest("md5"));
  // RFC 9530: Content-Digest covers this very message, and the answer to a HEAD is empty.
  headers.set(isHead ? "repr-digest" : "content-digest", `sha-256=:${digest("sha256")}:`);
  headers.set("x-content-type-options", "nosniff");
  return new Response(isHead ? null : body, { status, headers });
}
