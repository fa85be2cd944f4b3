import type { Dispatcher } from "undici";
import type { Budget } from "./budget.js";
import type { Connection } from "./connection.js";
import { type Digest, findDigest } from "./digest.js";
import { Failure, tooLarge, transferFailure } from "./failure.js";
import { LIMITS } from "./limits.js";
import type { Task } from "./task.js";

export interface Question {
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  maxBytes: number;
  knownDigest: string | undefined;
  /** Milliseconds left, where the caller has set a time. */
  timeout: number | undefined;
}

export interface Answer {
  status: number;
  headers: Record<string, string | undefined>;
  digest: Digest | undefined;
  /** As sent. */
  body: Uint8Array;
  wireSize: number;
}

const CRUMBS = 2048;

export const isRedirect = (status: number): boolean =>
  status === 301 || status === 302 || status === 303 || status === 307 || status === 308;

/** Whether the status says it all, so that a body which is too long or broken does not spoil the answer. */
export const isBodyOptional = (status: number): boolean => status >= 300 || status === 204;

function flatten(raw: Record<string, string | string[] | undefined>): Answer["headers"] {
  for (const name in raw) {
    const value = raw[name];
    if (!Array.isArray(value)) raw[name] = value?.trim();
    // A server and its proxy often both set a header, and a URL can hold commas of its own.
    else if (name === "location") raw[name] = value[0];
    else raw[name] = (name === "content-encoding" ? value : [...new Set(value)]).join(", ");
  }
  return raw as Answer["headers"];
}

/** One request and its answer. A connection that is left open afterwards is fit for the next. */
export function transfer(connection: Connection, question: Question, budget: Budget, task: Task): Promise<Answer> {
  const { socket, client, url } = connection;
  return task.step((resolve, reject) => {
    const started = performance.now();
    let head: Omit<Answer, "body" | "wireSize"> | undefined;
    let download: Dispatcher.DispatchController | undefined;
    const chunks: Uint8Array[] = [];
    let count = 0;
    let size = 0;
    let over = false;
    let timer = setTimeout(checkTime, question.timeout ?? LIMITS.patience);

    function end(complete: boolean, failure?: Failure): void {
      if (over) return;
      over = true;
      clearTimeout(timer);
      if (download) budget.release(download);
      if (!complete) socket.destroy();
      if (!head || (failure && !isBodyOptional(head.status))) reject(failure);
      else {
        const kept = isBodyOptional(head.status) ? Math.min(size, LIMITS.errorBody) : size;
        resolve({ body: Buffer.concat(chunks, kept), wireSize: size, ...head });
      }
      chunks.length = 0;
    }

    function checkTime(): void {
      const earned = Math.min(LIMITS.patience + (size / LIMITS.bytesPerSecond) * 1000, LIMITS.total);
      const left = question.timeout === undefined ? started + earned - performance.now() : 0;
      if (left > 0) timer = setTimeout(checkTime, left);
      else end(false, new Failure("timeout", `${url.host} took too long to ${head ? "send its answer" : "answer"}`));
    }

    const { path, headers, body, maxBytes, knownDigest } = question;
    client.dispatch(
      { method: body === undefined ? "GET" : "POST", path, headers, body },
      {
        onRequestStart() {},
        onResponseStart(controller, status, raw) {
          if (status < 200) return;
          const headers = flatten(raw);
          head = { status, headers, digest: findDigest(status, headers) };
          download = controller;
          // What came with the headers is read first: if that is all of it, the connection can stay.
          if (isRedirect(status) || (knownDigest && head.digest?.value === knownDigest)) {
            queueMicrotask(() => end(false));
          } else if (!isBodyOptional(status) && Number(headers["content-length"]) > maxBytes) {
            end(false, tooLarge(maxBytes));
          }
        },
        onResponseData(controller, chunk) {
          if (over || !head) return;
          size += chunk.length;
          chunks.push(chunk);
          if (size > (isBodyOptional(head.status) ? LIMITS.errorBody : maxBytes)) return end(false, tooLarge(maxBytes));
          // A body sent in crumbs would cost far more in objects than in bytes.
          if (++count % CRUMBS === 0) chunks.push(Buffer.concat(chunks.splice(-CRUMBS)));
          budget.grow(controller, size);
        },
        onResponseEnd: () => end(true),
        onResponseError: (_, error) => end(false, transferFailure(error, url.host)),
      },
    );
    return () => end(false, new Failure("aborted", "The request was stopped"));
  });
}
