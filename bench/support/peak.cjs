// Preloaded into a command: adds its peak memory, in MB, to the file "peaks".
process.on("exit", () => require("node:fs").appendFileSync("peaks", `${process.resourceUsage().maxRSS / 1024}\n`));
