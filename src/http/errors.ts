import { messageOf } from "../errors.js";
import type { HttpFailureCode } from "./types.js";

/** Thrown inside the client, which returns it as an `HttpFailure`. */
export class RequestError extends Error {
  constructor(
    readonly code: HttpFailureCode,
    message: string,
  ) {
    super(message);
  }
}

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? "");

export function tooLarge(limit: number): RequestError {
  const size = limit >= 2 ** 20 ? `${Math.round(limit / 2 ** 20)} MB` : `${limit} bytes`;
  return new RequestError("too-large", `The answer is larger than the limit of ${size}`);
}

/** Why no connection to a host came about. */
export function connectError(error: unknown, host: string): RequestError {
  if (error instanceof RequestError) return error;
  // A host has several addresses, and no route to its IPv6 one does not mean that the network is down.
  const codes = (error instanceof AggregateError ? error.errors : [error]).map(codeOf);
  const code = codes.find((each) => !["ENETUNREACH", "ENETDOWN", "EADDRNOTAVAIL", "EAI_AGAIN"].includes(each));
  switch (code) {
    case undefined:
      return new RequestError("offline", `Could not reach ${host}: the network or its name server seems to be down`);
    case "ENOTFOUND":
    case "ENODATA":
    case "EAI_FAIL":
      return new RequestError("unknown-host", `Could not find the host ${host}`);
    case "ECONNREFUSED":
      return new RequestError("unreachable", `Could not connect to ${host}: the connection was refused`);
    default:
      return new RequestError("unreachable", `Could not connect to ${host}: ${code || messageOf(error)}`);
  }
}

const TLS_FAULTS: Record<string, string> = {
  ERR_TLS_CERT_ALTNAME_INVALID: "its certificate is for another name",
  ERR_SSL_WRONG_VERSION_NUMBER: "it does not answer in HTTPS, so its address may start with http://",
};

export function tlsError(error: unknown, host: string): RequestError {
  if (error instanceof RequestError) return error;
  // OpenSSL's message is several lines of its internals; `reason` is the readable part.
  const reason = (error as { reason?: string }).reason ?? messageOf(error);
  const why = TLS_FAULTS[codeOf(error)] ?? reason;
  return new RequestError("tls", `Could not connect securely to ${host}: ${why}`);
}

/** What the parser's codes say of a response. Even a lenient one cannot tell where such a body ends. */
const FAULTS: Record<string, string> = {
  HPE_UNEXPECTED_CONTENT_LENGTH: ": it sent Content-Length twice",
  HPE_INVALID_CONTENT_LENGTH: ": its Content-Length is not one number",
  HPE_INVALID_HEADER_TOKEN: ": a header's name has a space or another character that it must not",
  HPE_INVALID_CHUNK_SIZE: ": a chunk size in its body is padded or not a number",
};

export const invalidHttp = (host: string, fault = ""): RequestError =>
  new RequestError("bad-response", `${host} did not answer in valid HTTP${fault}`);

/** Why a response on an open connection broke off. */
export function responseError(error: unknown, host: string): RequestError {
  if (error instanceof RequestError) return error;
  const code = codeOf(error);
  if (code === "HPE_HEADER_OVERFLOW") return new RequestError("too-large", `${host} sent too many headers`);
  if (code.startsWith("HPE_")) return invalidHttp(host, FAULTS[code]);
  return new RequestError("cut-short", `${host} closed the connection before its answer was complete`);
}
