import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "@playwright/test";
import { pathIn, put, read } from "./files";
import { useModel, useScript } from "./model";
import { button, Daemon, desktop, inspect, say, settled, test } from "./rig";

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

const choose = (page, file) => page.locator("input[type=file]").setInputFiles(file);

/** A backup from another phone, with something of every kind that a report tells of. */
async function elsewhere() {
  const old = new Daemon(["--mock"]);
  await old.start();
  put(old, { "notes/today.md": "theirs", "notes/new.md": "new", ".envrc": "run", "joey-backup-1.zip": "old" });
  await old.api("POST", "/api/memory", { text: "The Dentist is on Mondays." });
  await old.api("POST", "/api/grants", { tool: "file_write", effect: "allow" });
  await old.api("PATCH", "/api/settings", { permissions: { mode: "auto" }, workspace: { roots: ["/sdcard"] } });
  const file = test.info().outputPath("old-phone.zip");
  mkdirSync(dirname(file), { recursive: true });
  old.command("backup", file);
  await old.kill();
  rmSync(old.home, { recursive: true });
  return file;
}

test("a backup under a passphrase is made and restored", async ({ page, daemon }) => {
  put(daemon, { "note.md": "buy bread", ".ssh/id": "key" });
  await page.goto(await daemon.linkTo("hub/backup"));
  await expect(page.getByText("None. Restored settings")).toBeVisible();
  await inspect(page, "empty");
  await page.getByLabel("Protect it with a passphrase").check();
  await page.getByLabel("Passphrase", { exact: true }).fill("正确 horse 100%");
  await page.getByLabel("The same again").fill("正确 house");
  await expect(page.getByText("The two differ.")).toBeVisible();
  await expect(button(page, "Download a backup")).toBeDisabled();
  await inspect(page, "passphrase");
  await page.getByLabel("The same again").fill("正确 horse 100%");
  const file = await downloaded(page, "Download a backup");
  expect(file).toMatch(/joey-backup-[\d-]+\.zip\.age$/);
  await expect(page.locator(".backup-outcome")).toContainText(/workspace files: 1 · encrypted.*closed to Joey.*1/);
  await inspect(page, "saved");

  rmSync(pathIn(daemon, "note.md"));
  await choose(page, file);
  const sheet = page.getByRole("dialog");
  await sheet.getByLabel("Passphrase").fill("wrong horse");
  await button(sheet, "Restore").click();
  await expect(sheet.getByRole("alert")).toContainText("does not open this backup");
  await inspect(page, "wrong-passphrase");
  await sheet.getByLabel("Passphrase").fill("正确 horse 100%");
  await button(sheet, "Restore").click();
  await expect(page.getByRole("row", { name: "Files 1 0" })).toBeVisible();
  expect(read(daemon, "note.md")).toBe("buy bread");
});

for (const [look, options] of Object.entries({ light: {}, dark: { colorScheme: "dark" }, desktop })) {
  test.describe(look, () => {
    test.use(options);
    test("a restore says what came, and its settings wait", async ({ page, daemon }) => {
      put(daemon, { "notes/today.md": "mine" });
      await page.goto(await daemon.linkTo("hub/backup"));
      await choose(page, await elsewhere());
      await button(page, "Restore").click();
      await expect(page.getByRole("row", { name: "Memories 1 0" })).toBeVisible();
      await expect(page.getByRole("link", { name: "Grants 1" })).toHaveAttribute("href", "#/settings/grants");
      await expect(page.getByRole("link", { name: /^restored\/.*notes\/today.md$/ })).toBeVisible();
      await expect(page.getByRole("link", { name: ".envrc.off" })).toBeVisible();
      await expect(page.getByText("Off until you switch them on")).toBeInViewport();
      await inspect(page, "report");
      expect(read(daemon, "notes/today.md")).toBe("mine");

      const held = (key) => page.locator(".held", { hasText: key });
      await held("workspace.roots").scrollIntoViewIfNeeded();
      await inspect(page, "held");
      await button(held("workspace.roots"), "Drop").click();
      await button(held("permissions.mode"), "Apply").click();
      await expect(page.locator(".held")).toHaveCount(0);
      const settings = JSON.stringify(await daemon.api("GET", "/api/settings"));
      expect(settings).toContain('"mode":"auto"');
      expect(settings).not.toContain("sdcard");
    });
  });
}

test.describe("on a new phone", () => {
  test.use({ flags: [] });
  test("the model answers again once it is applied", async ({ page, daemon }) => {
    const old = new Daemon([]);
    await old.start();
    await useModel(old, () => [{ content: "Hello again." }]);
    const [plain, locked, passphrase] = ["a.zip", "a.age", "passphrase"].map((name) => `${daemon.home}/${name}`);
    writeFileSync(passphrase, "correct horse");
    old.command("backup", plain);
    old.command("backup", locked, "--passphrase-file", passphrase);
    await old.kill();
    rmSync(old.home, { recursive: true });

    await page.goto(await daemon.linkTo("hub/backup"));
    await choose(page, plain);
    await button(page, "Restore").click();
    await expect(page.getByText("No API key came with its model")).toBeVisible();
    await expect(page.locator(".held")).toContainText("The model that Joey talks to");
    await inspect(page, "no-key");
    await button(page, "Apply").click();
    await expect(page.getByText("Off until you switch them on")).toBeHidden();
    await choose(page, locked);
    await page.getByRole("dialog").getByLabel("Passphrase").fill("correct horse");
    await button(page, "Restore").click();
    await expect(page.getByRole("row", { name: "Keys and tokens 1 0" })).toBeVisible();
    await page.getByRole("link", { name: "Chat" }).click();
    await say(page, "hello");
    await expect(page.getByText("Hello again.")).toBeVisible();
  });
});

test("an export is saved and taken back, and another file says what it is", async ({ page, daemon }) => {
  await daemon.api("POST", "/api/memory", { text: "The Dentist is on Mondays." });
  await page.goto(await daemon.linkTo("hub/backup"));
  const file = await downloaded(page, "Export as JSON");
  expect(JSON.parse(readFileSync(file, "utf8")).memories).toHaveLength(1);
  await choose(page, file);
  await button(page, "Restore").click();
  await expect(page.getByText("Nothing in it was new.")).toBeVisible();
  await choose(page, { name: "letter.txt", mimeType: "text/plain", buffer: Buffer.from("Dear Mum") });
  await button(page, "Restore").click();
  await expect(page.getByRole("alert")).toContainText("not an export of Joey's");
  await inspect(page, "failed");
  await daemon.kill();
  await expect(button(page, "Download a backup")).toBeDisabled();
  await inspect(page, "offline");
});

test("a slow restore shows its progress, and can be cancelled", async ({ page, daemon }) => {
  await page.goto(await daemon.linkTo("hub/backup"));
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 200_000 };
  await network.send("Network.emulateNetworkConditions", slow);
  await choose(page, { name: "large.zip", mimeType: "application/zip", buffer: Buffer.alloc(6e6) });
  await button(page, "Restore").click();
  await expect.poll(() => page.locator("progress").evaluate((bar) => bar.value)).toBeGreaterThan(0.05);
  await inspect(page, "progress");
  await button(page, "Cancel").click();
  await expect(page.getByText("restoring again finishes")).toBeVisible();
  await expect.poll(async () => (await daemon.api("GET", "/api/backup")).stage).toBeUndefined();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN", flags: [] });
  test("the agent's backup and restore show as cards", async ({ page, daemon }) => {
    put(daemon, { "downloads/old.zip": readFileSync(await elsewhere()) });
    const restoring = ["system_backup_import", { path: "downloads/old.zip" }];
    await useScript(daemon, ["system_backup_export", {}], "好了。", restoring, "好了。");
    await page.goto(await daemon.linkTo("chat"));
    await say(page, "备份");
    await button(page, "允许一次").click();
    await expect(page.getByRole("link", { name: /^exports\/joey-backup/ })).toBeVisible();
    await settled(page);
    await say(page, "恢复备份");
    await expect(page.getByText("外部文本选定或伪造")).toBeVisible();
    await inspect(page, "card");
    await button(page, "允许一次").click();
    await page.getByRole("link", { name: "待确认的设置 2" }).scrollIntoViewIfNeeded();
    await settled(page);
    await inspect(page, "result");
    await page.getByRole("link", { name: "待确认的设置 2" }).click();
    await expect(page.locator(".held")).toHaveCount(2);
    await inspect(page, "screen");
  });
});
