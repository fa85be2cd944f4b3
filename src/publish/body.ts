import { CODINGS, digest } from "../platform.js";

/** The weight that a header such as `Accept-Encoding` or `A-IM` gives each of its tokens. */
export function weightsOf(header: string | null): Map<string, number> {
  const choices = (header ?? "").toLowerCase().split(",");
  return new Map(
    choices.map((choice) => [choice.split(";")[0]?.trim() ?? "", Number(/;\s*q=([\d.]+)/.exec(choice)?.[1] ?? 1)]),
  );
}

function chooseCoding(request: Request) {
  const weights = weightsOf(request.headers.get("accept-encoding"));
  const weight = (coding: string) => weights.get(coding) ?? weights.get("*") ?? 0;
  const best = Math.max(...CODINGS.map(([name]) => weight(name)));
  return best > 0 && best >= (weights.get("identity") ?? 0)
    ? CODINGS.find(([name]) => weight(name) === best)
    : undefined;
}

/** A response whose length and checksums, which cover the bytes as sent, come ahead of the body. */
export async function respond(
  request: Request,
  text: string,
  { status, headers, compress }: { status: number; headers: Headers; compress: boolean },
): Promise<Response> {
  const plain = new TextEncoder().encode(text);
  const [coding, encode] = (compress && chooseCoding(request)) || [];
  const body = encode ? await encode(plain) : plain;
  const isHead = request.method === "HEAD";
  if (coding) headers.set("content-encoding", coding);
  headers.set("content-length", `${body.length}`);
  headers.set("content-md5", digest("md5", body, "base64"));
  // RFC 9530: Content-Digest covers this very message, and the answer to a HEAD is empty.
  headers.set(isHead ? "repr-digest" : "content-digest", `sha-256=:${digest("sha256", body, "base64")}:`);
  headers.set("x-content-type-options", "nosniff");
  // Without `encodeBody`, Cloudflare Workers would compress the body a second time.
  return new Response(isHead ? null : body, { status, headers, encodeBody: "manual" } as ResponseInit);
}
