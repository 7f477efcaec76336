import { expect } from "@playwright/test";
import { KEY, modelServer } from "./model";
import { neglected } from "./phone";
import { button, desktop, inspect, test } from "./rig";

const check = (page, name) => page.getByRole("listitem", { name, exact: true });
const comeBack = (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

test("the doctor mends what it can, and notices what the owner has mended", async ({ page, daemon }) => {
  daemon.phone.change(neglected);
  await page.goto(await daemon.linkTo("hub/doctor"));
  await expect(page.getByText("Joey needs your help")).toBeVisible();
  await expect(check(page, "Termux:Boot")).toContainText(/Missing.*install Termux:Boot/);
  await expect(check(page, "Modify system settings")).toContainText("Cannot be checked");
  await inspect(page, "doctor");

  await button(check(page, "Battery exemption"), "Fix").click();
  await expect(check(page, "Battery exemption")).toHaveText("Battery exemptionOK");
  await expect(check(page, "Phantom process killer")).toContainText("Restricted");
  await inspect(page, "background");
  await button(page, "Fix all").click();
  await expect(check(page, "Phantom process killer")).toContainText("OK");
  await expect(button(page, "Fix all")).toBeHidden();

  await button(check(page, "Modify system settings"), "Ask Android").click();
  await expect(check(page, "Modify system settings")).toContainText("Answer Android on the phone");
  expect(JSON.stringify(daemon.phone.state().Opened)).toContain("MANAGE_WRITE_SETTINGS");

  daemon.phone.change({ Withheld: [], Builds: { ...neglected.Builds, "com.termux.boot": 1000 } });
  await comeBack(page);
  await expect(page.getByText("Joey has what it needs")).toBeVisible();
  await expect(check(page, "SMS")).toHaveText("SMSOK");

  await page.getByRole("link", { name: "Set up the phone" }).click();
  await expect(page.getByText("Step 1 of 4")).toBeVisible();
  await button(page, "Skip the rest").click();
  await expect(page.getByText("Joey has what it needs")).toBeVisible();

  await daemon.kill();
  await button(page, "Check again").click();
  await expect(page.getByRole("alert")).toContainText("Joey is not answering");
  await daemon.start();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("the first run on a phone checks each step, and survives a reload and a new link", async ({ page, daemon }) => {
  daemon.phone.change(neglected);
  await daemon.restartOnPhone();
  await page.goto(daemon.link);
  await expect(page.getByText("Step 1 of 6")).toBeVisible();
  await page.getByRole("radio", { name: "Custom" }).check();
  await page.getByLabel("Address").fill(await modelServer(() => [{ content: "ready" }]));
  await page.getByLabel("API key").fill(KEY);
  await button(page, "List models").click();
  await page.getByRole("radio", { name: "test-small" }).check();
  await button(page, "Test and save").click();

  await page.getByRole("checkbox", { name: "Alarms and timers" }).check();
  await page.getByRole("checkbox", { name: "Open an app" }).check();
  await expect(button(page, "Continue")).toBeInViewport({ ratio: 1 });
  await inspect(page, "everyday");
  await button(page, "Continue").click();
  await expect(check(page, "Termux:Boot")).toContainText("Missing");
  const granted = (await daemon.api("GET", "/api/grants")).items.map(({ tool, effect }) => `${effect} ${tool}`);
  expect(granted.sort()).toEqual(["allow android_launch_app", "allow clock_set_alarm", "allow clock_set_timer"]);
  await inspect(page, "apps");
  await button(page, "Skip").click();

  await page.reload();
  await expect(check(page, "Camera")).toContainText("Restricted");
  await inspect(page, "permissions");
  await button(page, "Continue").click();

  await page.goto("about:blank");
  await page.goto((await daemon.api("POST", "/api/invitations")).links[0]);
  await expect(page.getByText("Step 5 of 6")).toBeVisible();
  await inspect(page, "battery");
  await button(page, "Fix").click();
  await button(page, "Continue").click();
  await button(page, "Fix").click();
  await button(page, "Finish").click();
  await expect(page.locator("textarea")).toBeVisible();
  await page.reload();
  await expect(page.locator("textarea")).toBeVisible();
});

test.describe("in Chinese, in the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("putting off the model leads to the phone's steps once, on a phone that tells little", async ({
    page,
    daemon,
  }) => {
    daemon.phone.change({ ...neglected, Shell: "none", SDK: 33 });
    await daemon.restartOnPhone();
    await page.goto(daemon.link);
    await button(page, "稍后设置").click();
    await button(page, "跳过").click();
    await expect(check(page, "短信")).toContainText("无法检测");
    await inspect(page, "permissions");
    await button(page, "继续").click();
    await expect(check(page, "电池优化豁免")).toBeVisible();
    await button(page, "继续").click();
    await expect(page.locator(".copyable code")).toHaveText(/^adb shell settings put global \w+ false$/);
    await inspect(page, "phantom");
    await button(page, "完成").click();
    await expect(page.locator("textarea")).toBeVisible();
    await page.reload();
    await button(page, "稍后设置").click();
    await expect(page.locator("textarea")).toBeVisible();

    await page.goto(`${daemon.url}/#/hub/doctor`);
    await expect(check(page, "模型")).toContainText("缺失");
    await expect(page.locator(".check :is(p, small)").filter({ hasNotText: /\p{sc=Han}/u })).toHaveText([]);
    await inspect(page, "doctor");
  });
});

test.describe("on a desktop that is no phone", () => {
  test.use({ ...desktop, flags: [] });

  test("a link's place goes before the first run, and the phone's steps are left out", async ({ page, daemon }) => {
    await page.goto(`${daemon.link}/hub/doctor`);
    await expect(check(page, "Termux:API")).toContainText("optional");
    await expect(page.getByText("Set up the phone")).toHaveCount(0);
    await inspect(page, "doctor");
    await page.getByRole("link", { name: "Back" }).click();
    await page.getByRole("link", { name: "Privacy" }).click();
    await expect(page.getByText("No tool has shown private data")).toBeVisible();
    await page.reload();
    await button(page, "Set up later").click();
    await expect(page.locator("textarea")).toBeVisible();
  });

  test("the first run leads to a restore", async ({ page, daemon }) => {
    await page.goto(daemon.link);
    await button(page, "Restore a backup").click();
    await expect(page.getByRole("heading", { name: "Restore a backup" })).toBeVisible();
  });
});
