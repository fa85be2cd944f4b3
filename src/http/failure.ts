import { messageOf } from "../errors.js";
import type { HttpFailureCode } from "./types.js";

/** Thrown inside the client, which returns it as an `HttpFailure`. */
export class Failure extends Error {
  constructor(
    readonly code: HttpFailureCode,
    message: string,
  ) {
    super(message);
  }
}

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? "");

export function tooLarge(limit: number): Failure {
  const size = limit >= 2 ** 20 ? `${Math.round(limit / 2 ** 20)} MB` : `${limit} bytes`;
  return new Failure("too-large", `The answer is larger than the limit of ${size}`);
}

/** Why no connection to a host came about. */
export function connectFailure(error: unknown, host: string): Failure {
  if (error instanceof Failure) return error;
  // A host has several addresses, and no route to its IPv6 one does not mean that the network is down.
  const codes = (error instanceof AggregateError ? error.errors : [error]).map(codeOf);
  const code = codes.find((each) => !["ENETUNREACH", "ENETDOWN", "EADDRNOTAVAIL", "EAI_AGAIN"].includes(each));
  switch (code) {
    case undefined:
      return new Failure("offline", `Could not reach ${host}: the network or its name server seems to be down`);
    case "ENOTFOUND":
    case "ENODATA":
    case "EAI_FAIL":
      return new Failure("unknown-host", `Could not find the host ${host}`);
    case "ECONNREFUSED":
      return new Failure("unreachable", `Could not connect to ${host}: the connection was refused`);
    default:
      return new Failure("unreachable", `Could not connect to ${host}: ${code || messageOf(error)}`);
  }
}

export function tlsFailure(error: unknown, host: string): Failure {
  if (error instanceof Failure) return error;
  // OpenSSL's message is several lines of its internals; `reason` is the readable part.
  const reason = (error as { reason?: string }).reason ?? messageOf(error);
  const why = codeOf(error) === "ERR_TLS_CERT_ALTNAME_INVALID" ? "its certificate is for another name" : reason;
  return new Failure("tls", `Could not connect securely to ${host}: ${why}`);
}

/** Why an answer on an open connection broke off. */
export function transferFailure(error: Error, host: string): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error);
  if (code === "UND_ERR_BODY_TIMEOUT") return new Failure("timeout", `${host} stopped sending its answer`);
  if (code === "UND_ERR_HEADERS_OVERFLOW") return new Failure("too-large", `${host} sent too many headers`);
  if (code === "UND_ERR_INVALID_ARG") return new Failure("invalid-url", `The request is not valid: ${error.message}`);
  const malformed = error.name === "HTTPParserError" && !error.message.includes("EOF");
  return malformed || error.message.startsWith("bad ")
    ? new Failure("bad-response", `${host} did not answer in valid HTTP`)
    : new Failure("cut-short", `${host} closed the connection before its answer was complete`);
}
