/** The attributes of a tag, found by name whatever its case. Tags have few, so a list is quicker than a map. */
export class Attributes {
  /** As written. */
  readonly names: string[] = [];
  readonly values: string[] = [];

  /** `name` is in lower case. Of two attributes of one name, the first counts. */
  get(name: string): string | undefined {
    for (let index = 0; index < this.names.length; index++) {
      const written = this.names[index] ?? "";
      if (written.length === name.length && spells(written, 0, name)) return this.values[index];
    }
    return undefined;
  }

  /** As `get`, under any prefix or none. */
  getLocal(name: string): string | undefined {
    const index = this.names.findIndex((written) => {
      const start = written.length - name.length;
      return (start === 0 || (start > 0 && written[start - 1] === ":")) && spells(written, start, name);
    });
    return index < 0 ? undefined : this.values[index];
  }
}

/** Whether `name` stands at `start` in `text`, in any case. */
export function spells(text: string, start: number, name: string): boolean {
  for (let index = 0; index < name.length; index++) {
    if ((text.charCodeAt(start + index) | 32) !== (name.charCodeAt(index) | 32)) return false;
  }
  return true;
}
