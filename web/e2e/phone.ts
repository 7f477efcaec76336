import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A daemon's simulated phone, whose state is a file. */
export class Phone {
  constructor(folder) {
    this.folder = folder;
    this.bin = join(folder, "bin");
    this.file = join(folder, "state.json");
  }

  state() {
    // The file is written at the first change.
    if (!existsSync(this.file)) execFileSync(join(this.bin, "termux-volume"), ["music", "8"]);
    return JSON.parse(readFileSync(this.file, "utf8"));
  }

  /** Replaces parts of the state. No command may be running. */
  change(parts) {
    writeFileSync(`${this.file}.test`, JSON.stringify({ ...this.state(), ...parts }));
    renameSync(`${this.file}.test`, this.file);
    if (parts.Shell === "none") rmSync(join(this.bin, "rish"));
  }

  /** Makes each request for a new position fail at once, where the real wait takes a minute. */
  loseSignal() {
    const script = join(this.bin, "termux-location");
    writeFileSync(script, readFileSync(script, "utf8").replace("\n", '\ncase "$*" in *once*) exit 0 ;; esac\n'));
  }

  acts(command) {
    const file = join(this.folder, "acts.jsonl");
    const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
    return lines.map((line) => JSON.parse(line)).filter((act) => act.command === command);
  }
}

/** A phone on which the owner has set up little. */
export const neglected = {
  Builds: { "com.termux": 1002, "com.termux.api": 1002 },
  Withheld: ["READ_SMS", "SEND_SMS", "CAMERA"],
  BatteryExempt: [],
  Settings: {},
};
