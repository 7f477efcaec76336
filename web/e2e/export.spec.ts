import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, inspect, test } from "./rig";

const sample = JSON.parse(readFileSync("../internal/export/testdata/version-1.json", "utf8"));

test("an open page shows what is imported, and an imported allow waits for a tap", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await expect(page.getByRole("textbox")).toBeVisible();
  await daemon.api("POST", "/api/import", sample);
  await expect(page.getByText("Roo").first()).toBeVisible();

  await page.goto(`${daemon.url}/#/chat/c1`);
  await expect(page.getByText("Tuesday at nine.")).toBeVisible();
  await inspect(page, "imported-chat");

  await page.goto(`${daemon.url}/#/settings/grants`);
  await expect(button(page, "Allow")).toHaveCount(2);
  await inspect(page, "grants-imported");
  await page.getByRole("listitem").filter({ hasText: "+12025550100" }).getByRole("button", { name: "Allow" }).click();
  await expect(page.getByText("Allowed", { exact: true })).toBeVisible();
  await button(page, "Revoke").last().click();
  await expect(page.getByText("Imported, and switched off")).toHaveCount(0);
  expect((await daemon.api("GET", "/api/grants")).items.map(({ effect }) => effect).sort()).toEqual(["allow", "deny"]);
});
