import { rmSync, statSync } from "node:fs";
import { expect } from "@playwright/test";
import { at, enter, entry, link, name, pathIn, put, read } from "./files";
import { converse, useScript } from "./model";
import { button, inspect, test } from "./rig";

test.use({ serviceWorkers: "block" });

const editor = (page) => page.locator(".editor");

test("a save keeps the file's line ends and mode, and is undone", async ({ page, daemon }) => {
  put(daemon, { "list.txt": "\uFEFFtea\r\n" });
  const { mode } = statSync(pathIn(daemon, "list.txt"));
  await enter(page, daemon, at("list.txt"));
  await link(page, "Edit").click();
  await editor(page).fill("tea\nmilk\n");
  await page.setViewportSize({ width: 360, height: 330 });
  await expect(button(page, "Save")).toBeInViewport();
  expect((await editor(page).boundingBox()).height).toBeGreaterThan(250);
  await inspect(page, "keyboard");
  await button(page, "Save").click();
  await expect(page.getByText("Saved list.txt")).toBeVisible();
  expect(read(daemon, "list.txt")).toBe("\uFEFFtea\r\nmilk\r\n");
  expect(statSync(pathIn(daemon, "list.txt")).mode).toBe(mode);
  await button(page, "Undo").click();
  await expect(editor(page)).toHaveValue("tea\n");
});

test("a draft outlives Back, another tab, a reload and its file", async ({ page, daemon }) => {
  await enter(page, daemon);
  await button(page, "New file").click();
  await name(page, "idea.md");
  await editor(page).fill("a thought");
  await page.goBack();
  await link(page, "Chat").click();
  await page.reload();
  rmSync(pathIn(daemon, "idea.md"));
  await link(page, "Workspace").click();
  await expect(page.getByText("idea.md has unsaved changes.")).toBeVisible();
  await inspect(page, "unsaved");
  await link(page, "Go on editing").click();
  await expect(editor(page)).toHaveValue("a thought");
  await expect(page.getByRole("alert")).toContainText("moved or deleted");
  await button(page, "Review").click();
  await button(page, "Keep mine").click();
  await expect(page.getByText("Saved idea.md")).toBeVisible();
  expect(read(daemon, "idea.md")).toBe("a thought");
  expect(await page.evaluate(() => localStorage["edit.idea.md"])).toBeUndefined();
});

test("a change that is found on saving loses neither version", async ({ page, daemon }) => {
  put(daemon, { "plan.txt": "first" });
  await enter(page, daemon, `${at("plan.txt")}&edit`);
  await editor(page).fill("mine");
  put(daemon, { "plan.txt": "the other one" });
  await page.keyboard.press("Control+s");
  await expect(page.getByRole("alert")).toContainText("changed meanwhile");
  expect(read(daemon, "plan.txt")).toBe("the other one");
  await inspect(page, "conflict");
  await button(page, "Review").click();
  await expect(page.locator(".version")).toHaveText("the other one");
  await inspect(page, "versions");

  await button(page, "Take the other").click();
  await expect(editor(page)).toHaveValue("the other one");
  await button(page, "Undo").click();
  await expect(editor(page)).toHaveValue("mine");
  await button(page, "Review").click();
  await button(page, "Keep mine").click();
  await expect(page.getByText("Saved plan.txt")).toBeVisible();
  expect(read(daemon, "plan.txt")).toBe("mine");
  await button(page, "Undo").click();
  await expect.poll(() => read(daemon, "plan.txt")).toBe("the other one");
});

test("the editor takes as many lines as the viewer shows, and says so of more", async ({ page, daemon }) => {
  put(daemon, { "most.log": "line\n".repeat(10_000), "more.log": "line\n".repeat(10_001) });
  await enter(page, daemon, `${at("most.log")}&edit`);
  await expect(editor(page)).toBeEditable();
  await page.goto(`${daemon.url}/#/workspace${at("more.log")}&edit`);
  await expect(page.getByText("up to 1 MB and 10,000 lines")).toBeVisible();
  await expect(editor(page)).toHaveCount(0);
  await link(page, "Back").click();
  await expect(page.getByText("Only the start of this large file is shown.")).toBeVisible();
  await expect(link(page, "Edit")).toHaveCount(0);
});

test.describe("with a model", () => {
  test.use({ flags: [] });

  test("the list and the editor notice what the agent writes", async ({ page, daemon }) => {
    const write = (content) => [["file_write", { path: "plan.txt", content }], "Done."];
    await useScript(daemon, ...write("first"), ...write("second"));
    await daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" } });
    await enter(page, daemon);
    await expect(page.getByText("Nothing here yet")).toBeVisible();
    await converse(daemon, "Write a plan");
    await entry(page, "plan.txt").click();
    await link(page, "Edit").click();
    await editor(page).fill("mine");
    await converse(daemon, "Write it again");
    await expect(page.getByRole("alert")).toContainText("changed meanwhile");
    await expect(editor(page)).toHaveValue("mine");
  });

  test("the lists notice the agent's projects and snapshots", async ({ page, daemon }) => {
    const snapshot = ["snapshot_create", { name: "Before the rain" }];
    await useScript(daemon, ["project_create", { name: "garden" }], "Done.", snapshot, "Done.");
    await daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" } });
    await enter(page, daemon, "/projects");
    await expect(page.getByText("There are none yet.")).toBeVisible();
    await converse(daemon, "Make a project");
    await expect(page.locator(".projects")).toContainText("garden");
    await link(page, "Snapshots").click();
    await expect(page.getByText("No snapshots yet.")).toBeVisible();
    await converse(daemon, "Take a snapshot");
    await expect(page.getByText("Before the rain")).toBeVisible();
  });
});
