import { rmSync } from "node:fs";
import { expect } from "@playwright/test";
import { enter, entry, link, names, pathIn, put, read } from "./files";
import { useScript } from "./model";
import { button, inspect, say, test } from "./rig";

test("a snapshot is taken, compared, browsed, restored and deleted", async ({ page, daemon }) => {
  put(daemon, { "notes/plan.txt": "one\ntwo\n", "old.txt": Buffer.from("\uFEFFhéllo\r\n", "utf16le") });
  await enter(page, daemon, "/snapshots");
  await expect(page.getByText("No snapshots yet.")).toBeVisible();
  await inspect(page, "empty");
  await button(page, "Take a snapshot").click();
  await page.getByLabel("Name").fill("<b>Before</b>");
  await button(page, "Create").click();
  await page.getByRole("link", { name: /<b>Before<\/b>.*Files: 2/ }).click();
  await expect(page.getByText("Nothing has changed since.")).toBeVisible();

  put(daemon, { "notes/plan.txt": "one\nthree\n", "new.txt": "new" });
  rmSync(pathIn(daemon, "old.txt"));
  await page.reload();
  await expect(page.locator(".change")).toHaveText([/new.txt.*Added/, /plan.txt.*Changed/, /old.txt.*Deleted/]);
  await page.getByRole("button", { name: "plan.txt" }).click();
  await expect(page.locator(".diff :is(del, ins)")).toHaveText(["two", "three"]);
  await button(page, "Restore this file").click();
  await expect(page.locator(".change")).toHaveCount(2);
  expect([read(daemon, "notes/plan.txt"), read(daemon, "new.txt")]).toEqual(["one\ntwo\n", "new"]);

  await link(page, "Its files").click();
  await expect(names(page)).toHaveText(["notes", "old.txt"]);
  await inspect(page, "files");
  await entry(page, "old.txt").click();
  await expect(page.locator(".paper")).toHaveText("héllo");
  await inspect(page, "file");
  await page.goBack();
  await page.goBack();

  await button(page, "Restore all").click();
  await expect(page.getByText("Nothing has changed since.")).toBeVisible();
  expect([read(daemon, "new.txt"), read(daemon, "old.txt")]).toEqual([null, expect.any(String)]);
  await inspect(page, "restored");
  await button(page, "Undo").click();
  await expect(page.locator(".change")).toHaveCount(2);
  expect([read(daemon, "new.txt"), read(daemon, "old.txt")]).toEqual(["new", null]);

  const address = page.url();
  await button(page, "Delete the snapshot").click();
  await inspect(page, "delete");
  await button(page, "Delete").click();
  await expect(button(page, "Take a snapshot")).toBeVisible();
  await page.goto(address);
  await expect(page.getByText("This snapshot is no longer there.")).toBeVisible();
});

test("an earlier deletion can be undone after a reload", async ({ page, daemon }) => {
  put(daemon, { "notes/a long name for a file of <b>plans.txt": "one", "b.txt": "two", "c.txt": "three" });
  await daemon.api("POST", "/api/workspace/delete", {
    paths: ["notes/a long name for a file of <b>plans.txt", "b.txt"],
  });
  await daemon.api("POST", "/api/workspace/move", { moves: [{ from: "c.txt", to: "d.txt" }] });
  await enter(page, daemon, "/snapshots");
  const rows = page.locator(".recent > li");
  await expect(rows).toHaveText([/Moved c.txt/, /Deleted notes.*<b>plans.txt \(\+1\)/]);
  await rows.last().getByRole("button", { name: "Undo" }).click();
  await expect(rows).toHaveText([/Undid a change/, /Moved c.txt/, /File changes undone/]);
  expect([read(daemon, "b.txt"), read(daemon, "d.txt")]).toEqual(["two", "three"]);
  await inspect(page, "recent");
});

test.describe("with a model", () => {
  test.use({ flags: [] });

  test("the snapshot from before a command is set apart, and shows what the command did", async ({ page, daemon }) => {
    await useScript(daemon, ["shell_exec", { command: "echo made > made.txt && git init" }], "It is made.");
    await daemon.api("POST", "/api/snapshots", { name: "By hand" });
    put(daemon, { "a.txt": "A" });
    await page.goto(daemon.link);
    await say(page, "Make a file");
    await button(page, "Allow once").click();
    await expect(page.getByText("It is made.")).toBeVisible();
    await link(page, "Workspace").click();
    await link(page, "Snapshots").click();
    const under = (name) =>
      page.locator("section.stack", { has: page.getByRole("heading", { name }) }).getByRole("link");
    await expect(under("Kept until")).toHaveText([/By hand/]);
    await inspect(page, "list");
    await under("Automatic").click();
    await expect(page.locator(".change")).toHaveText([/made.txt.*Added/]);
    await expect(page.getByText(/^Changes to git's own records: \d+$/)).toBeVisible();
  });
});
