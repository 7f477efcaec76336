import { expect } from "@playwright/test";
import { enter, link, repository } from "./files";
import { inspect, test } from "./rig";

test("a repository shows its branch, its changes and its commits", async ({ page, daemon }) => {
  await enter(page, daemon, "/git");
  await expect(page.getByText("No repositories yet.")).toBeVisible();
  await inspect(page, "empty");
  repository(daemon, "code/my garden");
  await page.reload();
  await link(page, "code/my garden main · 3 changed · 2 ahead · 1 behind").click();
  await expect(page.locator(".branch")).toContainText("git.example.com/home/garden.git");
  await expect(page.locator(".change")).toHaveText([/ideas.txtUntracked/, /old.txtstagedDeleted/, /water.pyChanged/]);
  await expect(page.locator(".commits li")).toHaveText([/^Add the <south> bedOwner/, /^List the beds/, /^Water/]);

  await page.getByRole("button", { name: "water.py" }).click();
  await expect(page.locator(".diff :is(del, ins)")).toHaveText(["days = 2", "days = 3"]);
  await link(page, "Open the file").click();
  await expect(page.locator(".paper")).toContainText("days = 3");
  await page.goBack();
  await expect(page.locator(".branch")).toContainText("2 ahead");

  await page.goto(`${daemon.url}/#/workspace/git?path=code`);
  await expect(page.getByRole("alert")).toContainText("repository");
});
