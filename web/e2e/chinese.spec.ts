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

const WORK = ["workspace", "snapshot", "git", "jupyter", "netguard", "background", "project"];
const KNOWING = ["memory", "embedding", "knowledge", "document", "ragflow", "skill", "archive", "export", "backup"];
/** Only a script, or a visitor to a served project, meets these. */
const UNSEEN = ["undo_unfit", "project_host", "project_key", "project_no_answer", "project_page_missing"];

test("every tool, argument, check, kind of data and error has its Chinese", async ({ daemon }) => {
  const { items: tools } = await daemon.api("GET", "/api/tools");
  const { items: checks } = await daemon.api("GET", "/api/diagnostics");
  const names = {
    tool: tools.map(({ name }) => name),
    field: [
      ...tools.flatMap(({ input_schema }) => Object.keys(input_schema.properties ?? {})),
      ...declared("tools", /\{Name: "(\w+)", Value:/g),
      ...declared("tools/snapshots", /\{"(?:added|changed|removed)", "(.+?)"\}/g),
    ],
    // Mock mode has no service, and so none of its checks.
    check: [...checks.map(({ id }) => id), ...declared("service", /\bPart[A-Z]\w+ += "(\w+)"/g)],
    code: [...WORK, ...KNOWING]
      .flatMap((folder) => declared(folder, /\bCode: +"(\w+)"/g))
      .filter((code) => !UNSEEN.includes(code)),
    private: [...declared("tools", /\bPrivate: +"(.+?)"/g), ...declared("memory", /const Private = "(.+?)"/g)],
    outside: [
      ...declared("tools", /\b(?:Outside: +|const history = )"(.+?)"/g),
      ...declared("tools", /OutsideText\(\) string \{[^}]*?return "(.+?)"/g),
      ...declared("workspace", /\b(?:CommandOutput|Downloaded|FromBeyond) += "(.+?)"/g),
    ],
  };
  const keys = Object.entries(names).flatMap(([kind, list]) => list.map((name) => `${kind}.${name}`));
  expect(keys.filter((key) => !all[key])).toEqual([]);
});
