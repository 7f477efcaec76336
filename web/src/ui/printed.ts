// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what start and end a terminal's codes
const CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78])/g;

/** A program's output without its colour codes, and with only the last state of a line that it redrew. */
export function printed(text: string): string {
  return text
    .replace(CODES, "")
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
}
