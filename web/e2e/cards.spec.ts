import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { pathIn, put, read } from "./files";
import { useScript } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test.use({ flags: [], timezoneId: "Asia/Kolkata" });

async function run(page, daemon, ...calls) {
  await useScript(daemon, ...calls, "Over.");
  await page.goto(await daemon.linkTo("chat"));
  await say(page, "Go on");
}

test("a moved file is not counted twice, and a found line opens at that line", async ({ page, daemon }) => {
  put(daemon, { "a.py": "one\ntwo\n" });
  await run(page, daemon, ["file_move", { from: "a.py", to: "b.py" }], ["file_grep", { pattern: "two" }]);
  await button(page, "Allow once").click();
  await expect(page.locator("footer.changed")).toHaveText("Show the changesUndo");
  await page.getByRole("link", { name: "b.py:2" }).click();
  await expect(page.locator(".numbered mark")).toHaveText("2");
});

test("a restore's card says when by the owner's clock, and what it removes", async ({ page, daemon }) => {
  const { id, created_at } = await daemon.api("POST", "/api/snapshots", { name: "Bare" });
  put(daemon, { "new.txt": "new" });
  await run(page, daemon, ["snapshot_restore", { id }]);
  const time = new Date(created_at).toLocaleTimeString("en-GB", { timeZone: "Asia/Kolkata", timeStyle: "short" });
  await expect(page.locator(".request dd")).toHaveText([
    "Bare",
    new RegExp(`^0?${time.replace(/^0/, "")}$`),
    "new.txt",
    id,
  ]);
});

test("an undo that leaves a file says so, and can be tried again", async ({ page, daemon }) => {
  put(daemon, { "a.txt": "a", "b.txt": "b" });
  await run(page, daemon, ["shell_exec", { command: "rm a.txt b.txt" }]);
  await button(page, "Allow once").click();
  await expect(page.getByText("Over.")).toBeVisible();
  execFileSync("mkfifo", [pathIn(daemon, "b.txt")]); // Not even root can keep a copy of this.
  await button(page, "Undo").click();
  await expect(page.locator("footer.changed")).toContainText("Not all undone");
  expect(read(daemon, "a.txt")).toBe("a");
  await inspect(page, "partly");
  rmSync(pathIn(daemon, "b.txt"));
  await button(page.locator("footer.changed"), "Retry").click();
  await expect(page.locator("footer.changed")).toContainText("File changes undone");
  expect(read(daemon, "b.txt")).toBe("b");
});

test("a card breaks no label in two", async ({ page, daemon }) => {
  await run(page, daemon, ["shell_exec", { command: "true", background: true }]);
  const labels = page.locator(".request dt");
  await expect(labels).toHaveText(["command", "background"]);
  expect((await labels.last().boundingBox()).height).toBe((await labels.first().boundingBox()).height);
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });

  test("a file outside the workspace is not said to be in it, and offers Undo", async ({ page, daemon }) => {
    const root = mkdtempSync(join(tmpdir(), "joey-root-"));
    const path = join(root, "note.txt");
    writeFileSync(path, "old\n");
    await daemon.api("PATCH", "/api/settings", { workspace: { roots: [root] } });
    await run(page, daemon, ["file_write", { path, content: "new\n" }]);
    await expect(page.locator(".request h2")).toHaveText("写入文件");
    await button(page, "允许一次").click();
    await expect(page.locator("footer.changed")).toHaveText(`${path}撤销更改`);
    await settled(page);
    await inspect(page, "outside");
    rmSync(root, { recursive: true });
  });

  test("the daemon's notes are translated, with their names and numbers", async ({ page, daemon }) => {
    await daemon.api("PATCH", "/api/settings", { workspace: { max_file_mb: 1 } });
    put(daemon, { "old.txt": Buffer.from("café\n", "latin1") });
    await run(page, daemon, ["shell_exec", { command: "head -c 2000000 /dev/zero > big.bin" }]);
    await button(page, "允许一次").click();
    await expect(page.locator(".changed .note")).toHaveText(/^以下文件过大.*：.?big\.bin/);
    await page.goto(`${daemon.url}/#/workspace?path=old.txt`);
    await expect(page.getByText("不是 UTF-8，已按西欧 Windows 编码（1252）读取")).toBeVisible();
  });
});
