import type http from "node:http";
import type { DownloadBudget } from "./budget.js";
import { type Digest, findDigest } from "./digest.js";
import { invalidHttp, RequestError, responseError, tooLarge } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { Timer } from "./timer.js";

export interface RawResponse {
  status: number;
  headers: Record<string, string | undefined>;
  /** Each `Set-Cookie` by itself. */
  cookies: string[];
  digest: Digest | undefined;
  /** Still compressed. */
  body: Uint8Array;
  wireSize: number;
}

interface ReadOptions {
  host: string;
  maxBytes: number;
  /** A response with this checksum is cut off at its headers. */
  knownDigest: string | undefined;
  /** The caller's limit on the timer, in place of the usual ones. */
  timeout: number | undefined;
  timer: Timer;
  budget: DownloadBudget;
  signal: AbortSignal;
}

/** A body sent in tiny chunks would cost far more in objects than in bytes, so this many are joined into one. */
const JOIN_EVERY = 2048;

export const isRedirect = (status: number): boolean => [301, 302, 303, 307, 308].includes(status);

/** Whether the status says it all, so that a body which is too long or broken does not spoil the response. */
export const isBodyOptional = (status: number): boolean => status >= 300 || status === 204;

function readHead({ statusCode: status = 0, rawHeaders }: http.IncomingMessage) {
  const lists = new Map<string, string[]>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    // The lenient parser lets through a space after a name, and control bytes that could not be sent back or stored.
    const name = (rawHeaders[index] as string).trim().toLowerCase();
    const value = (rawHeaders[index + 1] as string).replace(/[^\t -~\x80-\xff]/g, "");
    if (!lists.get(name)?.push(value)) lists.set(name, [value]);
  }
  const headers: RawResponse["headers"] = {};
  for (const [name, values] of lists) {
    // A server and its proxy often both set a header, and a URL can hold commas of its own.
    if (name === "location") headers[name] = values[0];
    else headers[name] = (name === "content-encoding" ? values : [...new Set(values)]).join(", ");
  }
  return { status, headers, cookies: lists.get("set-cookie") ?? [], digest: findDigest(status, headers) };
}

/** Reads the response to a request. A connection that is left open is fit for the next request. */
export function readResponse(request: http.ClientRequest, options: ReadOptions): Promise<RawResponse> {
  const { host, maxBytes, knownDigest, timeout, timer, budget, signal } = options;
  return new Promise((resolve, reject) => {
    let lastHeard = 0;
    let response: http.IncomingMessage | undefined;
    let head: ReturnType<typeof readHead> | undefined;
    const chunks: Uint8Array[] = [];
    let count = 0;
    let size = 0;
    let sizeLimit = maxBytes;
    let ended = false;
    const download = {
      pause: () => response?.pause() && timer.pause(),
      resume: () => response?.resume() && timer.resume(),
    };

    const abort = () => end(signal.reason);

    function end(error?: unknown): void {
      if (ended) return;
      ended = true;
      signal.removeEventListener("abort", abort);
      budget.release(download);
      if (!response?.readableEnded) request.destroy();
      if (head && (!error || isBodyOptional(head.status))) {
        resolve({ body: Buffer.concat(chunks, Math.min(size, sizeLimit)), wireSize: size, ...head });
      } else reject(responseError(error, host));
      chunks.length = 0;
    }

    function onData(chunk: Uint8Array): void {
      if (ended) return;
      lastHeard = timer.elapsed();
      size += chunk.length;
      chunks.push(chunk);
      if (++count % JOIN_EVERY === 0) chunks.push(Buffer.concat(chunks.splice(-JOIN_EVERY)));
      if (size > sizeLimit) end(tooLarge(maxBytes));
      else budget.grow(download, size);
    }

    request.on("socket", () => {
      const started = timer.elapsed();
      const earned = () => Math.min(LIMITS.patience + (size / LIMITS.bytesPerSecond) * 1000, LIMITS.total);
      timer.set({
        due: () => Math.min(timeout ?? started + earned(), head ? lastHeard + LIMITS.patience : Infinity),
        expire: () =>
          end(new RequestError("timeout", `${host} took too long to ${head ? "send its answer" : "answer"}`)),
      });
    });
    request.on("response", (incoming) => {
      response = incoming.on("data", onData).on("end", end).on("error", end);
      if ((incoming.statusCode ?? 0) < 200) return end(invalidHttp(host));
      lastHeard = timer.elapsed();
      head = readHead(incoming);
      const { status, headers, digest } = head;
      if (isBodyOptional(status)) sizeLimit = LIMITS.errorBody;
      const length = headers["content-length"];
      const { "content-length": strictLength, "transfer-encoding": strictCoding } = incoming.headers;
      // A proxy on the way may have seen the body end elsewhere, and would pass the rest off as the next response.
      if (headers["transfer-encoding"] ? length || !strictCoding : length !== strictLength)
        request.shouldKeepAlive = false;
      if (isRedirect(status) || (knownDigest && digest?.value === knownDigest)) {
        // What came with the headers is read first: if that is all of it, the connection can stay.
        process.nextTick(() => incoming.complete || end());
      } else if (!isBodyOptional(status) && !headers["transfer-encoding"] && Number(length) > maxBytes) {
        end(tooLarge(maxBytes));
      }
    });
    request.on("upgrade", (_, socket) => socket.destroy() && end(invalidHttp(host)));
    // Rubbish after a whole response costs only the connection.
    request.on("error", (error) => response?.complete || end(error));

    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
  });
}
