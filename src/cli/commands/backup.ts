import type { Command } from "commander";
import { examples } from "../arguments.js";
import { existingReader } from "../existing-reader.js";
import type { Session } from "../session.js";
import { size } from "../wording.js";

export function register(program: Command, session: Session): void {
  program
    .command("backup")
    .description("copy the SQLite database, with all its users, while it is in use")
    .argument("<file>", "where to write; to restore, use it as the database")
    .option("--overwrite", "replace the file if it exists")
    .addHelpText("after", examples("backup godwit-backup.db", "--db godwit-backup.db feeds"))
    .action(async (file: string, options: { overwrite?: boolean }) => {
      const { bytes } = await (await existingReader(session)).transfer.backup(file, options);
      session.print({ file, bytes }, [`Wrote ${size(bytes)} to ${file}.`]);
    });
}
