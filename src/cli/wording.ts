// Counts, sizes and times as the command prints them.
/** "1 feed", "2 feeds". */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

export const countEntries = (amount: number): string => count(amount, "entry", "entries");

/** A feed's title, with the id that commands take. */
export const feedName = ({ id, title }: { id: number; title: string }): string => `${title} (feed ${id})`;

/** "512 B", "1.4 MB". */
export function size(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(bytes))) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

/** Local time as "2024-05-01 14:30", without Intl, which is slow to start. */
export function moment(date: Date | null | undefined): string {
  if (!date) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -8).replace("T", " ");
}
