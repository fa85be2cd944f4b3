import { createReadStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { fileError, GodwitError } from "../errors.js";

/** The bytes of a file, or of standard input for "-". */
export async function readInput(file: string): Promise<Uint8Array> {
  try {
    return file === "-" ? Buffer.concat(await process.stdin.toArray()) : await readFile(file);
  } catch (cause) {
    const error = fileError("read", file, cause);
    if (/^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(file)) error.message += " If it is an address, begin it with https://.";
    throw error;
  }
}

/** The first bytes of a plain file. None where there is no such file. */
async function startOf(file: string): Promise<Buffer> {
  const isFile = (await stat(file).catch(() => undefined))?.isFile();
  return Buffer.concat(isFile ? await createReadStream(file, { end: 31 }).toArray() : []);
}

/** Replaces nothing but text, even with `overwrite`: a slip of the hand must not cost a database or a full export. */
export async function writeOutput(file: string, text: string, options: { overwrite?: boolean; mode?: number }) {
  const refuse = (cause: unknown) => Promise.reject(fileError("write", file, cause));
  const there = await startOf(file).catch(refuse);
  if (there.includes(0))
    throw new GodwitError("conflict", `${file} may be a database or a full export. Choose another name, or delete it.`);
  if (there.length > 0 && !options.overwrite)
    throw new GodwitError("conflict", `${file} exists already. Choose another name, or add --overwrite.`);
  await writeFile(file, text, { mode: options.mode }).catch(refuse);
}
