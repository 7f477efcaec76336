import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { button, inspect, test } from "./rig";

/** Taps the approval in the simulated shade, and returns the link that the phone would open. */
async function tapNotification(daemon) {
  const card = () => daemon.phone.state().Notifications?.find(({ ID }) => ID.startsWith("joey-card-"));
  await expect.poll(card).toBeTruthy();
  const token = card().OnTap.match(/joey-card-[\w.-]+/)[0];
  return (await daemon.api("POST", "/api/taps", { token })).link;
}

test("a tap on a notification puts its card in front, paired or not, in a conversation or none", async ({
  page,
  daemon,
}) => {
  daemon.phone.state();
  const turn = daemon.api("POST", "/api/chat", { message: "Text Mum: on my way" });
  await page.goto(await tapNotification(daemon));
  await expect(page.locator(".transcript .request")).toContainText("+12025550123");
  await expect(button(page, "Allow once")).toBeInViewport();
  expect(page.url()).toMatch(/#\/chat\/[\w-]+$/);

  // The conversation's card is older, and still waits.
  const call = daemon.api("POST", "/api/tools/call_make", { to: "Dentist" });
  await expect(page.getByRole("button", { name: "Waiting for you: 1" })).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.goto(await daemon.linkTo("chat"));
  await expect(page.getByRole("dialog")).toContainText("Dentist");
  await expect(button(page, "Deny")).toBeEnabled();
  await inspect(page, "summoned");
  await page.goto("about:blank");
  await page.goto(await daemon.linkTo("chat"));
  await button(page.getByRole("dialog"), "Deny").click();
  expect(await call).toMatchObject({ status: "denied" });
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await daemon.api("POST", `/api/approvals/${(await daemon.api("GET", "/api/approvals")).items[0].id}`, {
    decision: "deny",
  });
  await turn;
});

test("the audit log tells of a call that a notification's button ran", async ({ page, daemon }) => {
  await daemon.api("POST", "/api/tools/notify_send", {
    text: "Loud?",
    buttons: [{ tool: "android_set_volume", args: { percent: 20 } }],
  });
  const token = daemon.phone.state().Notifications[0].Buttons[0].Command.match(/joey-[\w-]+\.[\w-]+/)[0];
  await daemon.api("POST", "/api/taps", { token });
  await page.goto(`${daemon.link}/settings/audit`);
  await expect(page.locator(".tool-card").first()).toContainText("A notification · you tapped its button");
});

test("a share waits as text until the owner asks about it", async ({ page, daemon }) => {
  const text = 'https://example.com/bread <img src="/x"> **now**';
  await page.goto((await daemon.api("POST", "/api/shares", { text })).link);
  await expect(page.locator("blockquote")).toHaveText(text);
  await expect(page.locator(".chip")).toHaveText(text);
  await expect(page.locator(".shared *")).toHaveCount(0);
  await expect(button(page, "Send")).toBeDisabled();
  await inspect(page, "share");
  const spent = page.url();

  const file = join(daemon.home, "menu.txt");
  writeFileSync(file, "Soup");
  daemon.command("share", file);
  await page.getByRole("link", { name: "New conversation" }).click();
  await expect(page.locator(".shares a")).toContainText(["menu.txt", text]);
  await inspect(page, "waiting");
  await page.getByRole("link", { name: "menu.txt" }).click();
  await button(page, "Remove").click();
  await expect(page.locator(".shares a")).toHaveCount(1);
  expect((await daemon.api("GET", "/api/sessions")).items).toEqual([]);

  await page.locator(".shares a").click();
  await button(page, "Summarise this").click();
  await expect(page.locator(".prompt")).toHaveText(`Summarise this ${text}`);
  await expect(page.getByText("This conversation has read shared content")).toBeVisible();
  expect((await daemon.api("GET", "/api/inbox")).items).toEqual([]);
  await page.goto(spent);
  await expect(page.getByText("already sent or removed")).toBeVisible();
});

test("after kills one banner says how long Joey was down, until it is dismissed", async ({ page, daemon }) => {
  for (const kills of [1, 2]) {
    await daemon.kill();
    await daemon.start();
    await expect.poll(async () => (await daemon.api("GET", "/api/inbox")).items).toHaveLength(kills);
  }
  await page.goto(daemon.link);
  await expect(page.getByRole("status")).toHaveText(/^Joey was down for up to \d+ secs?\. See the Doctor$/);
  await inspect(page, "downtime");
  await page.getByRole("link", { name: "See the Doctor" }).click();
  await expect(page.getByRole("heading", { name: "Doctor" })).toBeVisible();
  await button(page, "Dismiss").click();
  await expect(page.getByText("Joey was down")).toBeHidden();
  await expect.poll(async () => (await daemon.api("GET", "/api/inbox")).items).toEqual([]);
});
