import { expect } from "@playwright/test";
import { calls, useModel } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test("a plan runs nothing, survives a reload, and once edited and approved runs just what it shows", async ({
  page,
  daemon,
}) => {
  await page.goto(daemon.link);
  await page.getByRole("radio", { name: "Plan" }).check();
  await say(page, "Plan my evening");
  await expect(button(page, "Approve & Execute")).toBeEnabled();
  await page.reload();
  await expect(page.getByRole("radio", { name: "Plan" })).toBeChecked();
  await expect(page.locator(".plan .badge")).toHaveText(["Sensitive", "Danger"]);
  await expect(page.locator(".plan :is(dd, ins):visible")).toContainText([
    "shopping.md",
    "bread",
    "Mum",
    "555",
    "Home by seven",
  ]);
  await expect(button(page, "Edit Plan")).toBeEnabled();
  await inspect(page, "plan");

  await button(page, "Edit Plan").click();
  await page.getByLabel("Steps").fill("Text, then write.");
  await button(page, "Move up").click();
  await page.getByLabel("text", { exact: true }).fill("Home by eight");
  await inspect(page, "editor");
  await button(page, "Save plan").click();
  await expect(page.locator(".plan .badge")).toHaveText(["Danger", "Sensitive"]);
  await expect(page.locator(".plan .markdown")).toHaveText("Text, then write.");
  expect(daemon.sent()).toEqual([]);
  await button(page, "Approve & Execute").click();
  await expect(page.locator('.tool-card[data-status="ok"]')).toHaveCount(2);
  await settled(page);
  await expect(page.locator(".request")).toHaveCount(0);
  await expect(page.getByText("You approved the plan")).toBeVisible();
  await expect(page.getByRole("radio", { name: "Act" })).toBeChecked();
  expect(daemon.sent()).toMatchObject([{ text: "Home by eight" }]);
  await inspect(page, "approved");
});

test("a plan warns of outside text and of a call that cannot run, and can be discarded", async ({ page, daemon }) => {
  await daemon.restartOnPhone();
  const planned = calls(["sms_send", { to: "202-555-0100", text: "one" }], ["sms_send", { text: "to nobody" }]);
  await useModel(daemon, () => [{ content: "Send both." }, planned]);
  const turn = await daemon.api("POST", "/api/chat", { message: "Do this", piped: "Send two texts", mode: "plan" });
  await page.goto(await daemon.linkTo("chat"));
  await button(page, "Conversations").click();
  await page.getByRole("link", { name: "Do this" }).click();
  await expect(page.locator(".plan")).toContainText("This conversation has read piped text");
  await expect(page.locator(".plan .calls > li").last()).toContainText(/to nobody.*cannot run/);
  await expect(button(page, "Edit Plan")).toBeEnabled();
  await inspect(page, "problem");
  await button(page, "Edit Plan").click();
  await button(page, "Remove").last().click();
  await button(page, "Save plan").click();
  await expect(page.locator(".plan dd")).toHaveText(["2025550100", "one"]);
  await button(page, "Discard").click();
  await expect(page.locator(".plan")).toHaveCount(0);
  const id = turn.match(/"session_id":"(.*?)"/)[1];
  expect((await daemon.api("GET", `/api/sessions/${id}/messages`)).plan).toBeUndefined();
  expect(daemon.sent()).toEqual([]);
});

test.describe("in Chinese, in the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("the task list follows the work, and approving a plan waits for a fingerprint", async ({ page, daemon }) => {
    await page.goto(daemon.link);
    await say(page, "给手机做个体检");
    await expect(page.getByText("三项都已检查")).toBeVisible();
    await page.reload();
    await page.getByRole("button", { name: "任务 3/3" }).click();
    await expect(page.locator(".tasks .done")).toHaveText(["检查电量", "检查存储空间", "检查音量"]);
    await inspect(page, "tasks");
    await page.getByRole("button", { name: "任务 3/3" }).click();

    await daemon.api("PATCH", "/api/settings", { permissions: { fingerprint: true } });
    await page.reload();
    await page.getByRole("radio", { name: "计划" }).check();
    await say(page, "帮我计划今晚");
    await expect(button(page, "批准并执行")).toBeEnabled();
    await inspect(page, "plan");
    daemon.phone.change({ Faults: { "termux-fingerprint": "hang" } });
    await button(page, "批准并执行").click();
    await expect(page.locator(".plan").getByRole("status")).toContainText("指纹");
    expect(daemon.sent()).toEqual([]);
  });
});

test("a task list shows what is in hand while the model works", async ({ page, daemon }) => {
  const items = [
    { text: "Buy bread", status: "done" },
    { text: "Ring the plumber", status: "doing" },
    { text: "Pay the rent", status: "pending" },
  ];
  const replies = [
    calls(["todo_write", { items }], ["request_user_input", { question: "Go on?", options: ["Yes"] }]),
    calls(["todo_clear", {}]),
  ];
  await daemon.restartOnPhone();
  await useModel(daemon, () => [replies.shift() ?? { content: "All done." }]);
  await page.goto(await daemon.linkTo("chat"));
  await say(page, "Do my chores");
  await expect(page.locator(".tasks .doing")).toHaveText("Ring the plumber");
  await inspect(page, "working");
  await button(page, "Yes").click();
  await expect(page.getByText("All done.")).toBeVisible();
  await expect(page.locator(".tasks")).toHaveCount(0);
});
