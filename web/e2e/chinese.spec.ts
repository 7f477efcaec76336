import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { all } from "../src/ui/zh";
import { test } from "./rig";

/** What the first group of a pattern captures in a folder of the daemon's source. The API lists none of these. */
function declared(folder, pattern) {
  const root = join(import.meta.dirname, "../../internal", folder);
  const files = readdirSync(root, { recursive: true }).filter((name) => /(?<!_test)\.go$/.test(name));
  const found = files.flatMap((name) => [...readFileSync(join(root, name), "utf8").matchAll(pattern)]);
  expect(found, String(pattern)).not.toEqual([]);
  return found.map((match) => match[1]);
}

test("every tool, argument, check and kind of data has a Chinese name", async ({ daemon }) => {
  const { items: tools } = await daemon.api("GET", "/api/tools");
  const { items: checks } = await daemon.api("GET", "/api/diagnostics");
  const names = {
    tool: tools.map(({ name }) => name),
    field: [
      ...tools.flatMap(({ input_schema }) => Object.keys(input_schema.properties ?? {})),
      ...declared("tools", /\{Name: "(\w+)", Value:/g),
    ],
    // Mock mode has no service, and so none of its checks.
    check: [...checks.map(({ id }) => id), ...declared("service", /\bPart[A-Z]\w+ += "(\w+)"/g)],
    private: declared("tools", /\bPrivate: +"(.+?)"/g),
    outside: [
      ...declared("tools", /\b(?:Outside: +|const history = )"(.+?)"/g),
      ...declared("workspace", /\b(?:CommandOutput|Downloaded|FromBeyond) += "(.+?)"/g),
    ],
  };
  const keys = Object.entries(names).flatMap(([kind, list]) => list.map((name) => `${kind}.${name}`));
  expect(keys.filter((key) => !all[key])).toEqual([]);
});
