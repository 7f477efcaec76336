import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { button, inspect, say, settled, test } from "./rig";

async function addRule(page, effect, pattern, text) {
  await button(page, "Add a rule").click();
  await page.getByRole("radio", { name: effect, exact: true }).check();
  await page.getByRole("radio", { name: pattern }).check();
  await page.getByLabel("Pattern").fill(text);
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
}

async function tryCommand(page, command, outcome) {
  await expect(page.locator("dialog[open]")).toHaveCount(0);
  await page.getByLabel("Try a command").fill(command);
  await button(page, "Try").click();
  await expect(page.getByRole("status").filter({ hasText: outcome })).toBeInViewport();
}

async function inBackground(daemon, command) {
  await daemon.api("POST", "/api/grants", { tool: "shell_exec", effect: "allow", subject: command });
  await daemon.api("POST", "/api/tools/shell_exec", { command, background: true });
}

test("shell rules are added, tried, obeyed and removed", async ({ page, daemon }) => {
  await page.goto(await daemon.linkTo("settings/workspace"));
  await expect(page.getByText("There are no rules yet.")).toBeVisible();
  await addRule(page, "Allow", "Prefix", "python3");
  await expect(page.getByRole("alert")).toContainText("No rule can allow python3");
  await inspect(page, "new-rule");
  await button(page, "Close").click();
  await addRule(page, "Allow", "Prefix", "uname");
  await addRule(page, "Deny", "Regular expression", "\\.env\\b");
  await expect(page.getByText("starts with uname")).toBeVisible();

  await tryCommand(page, "uname -a | wc -l", "It would ask you first.");
  await expect(page.getByText("By the rule uname")).toBeVisible();
  await expect(page.getByText("No rule matches.")).toBeVisible();
  await inspect(page, "rules");
  await tryCommand(page, "uname >out", "It would ask you first.");
  await expect(page.getByText("A rule allows only plain words")).toBeVisible();
  await tryCommand(page, "sh -c 'cat .env'", "It would be denied.");
  await tryCommand(page, "git push --force", "Joey never forces a push");
  await inspect(page, "refused");

  await page.getByRole("link", { name: "Chat" }).click();
  await say(page, "Run uname -s");
  await settled(page);
  await expect(page.locator(".output").first()).toContainText("Linux");

  await page.goto(`${daemon.url}/#/settings/workspace`);
  await tryCommand(page, "uname", "It would run without asking.");
  await page.getByRole("listitem").filter({ hasText: "starts with uname" }).getByLabel("Revoke").click();
  await expect(page.getByText("It would ask you first.")).toBeVisible();
});

test("background commands are watched and stopped", async ({ page, daemon }) => {
  await page.goto(await daemon.linkTo("workspace/commands"));
  await expect(page.getByText("Nothing runs in the background.")).toBeVisible();
  await inspect(page, "no-commands");

  await inBackground(daemon, "ls missing");
  await inBackground(daemon, "seq 20000; until [ -e go ]; do sleep 0.05; done; echo '<b>went</b>'; sleep 120");
  const running = page.getByRole("listitem").filter({ hasText: "seq 20000" });
  await expect(running).toContainText("stops by");
  await expect(page.getByText("Failed with exit code 2")).toBeVisible();
  await inspect(page, "commands");

  await running.getByLabel("Output").click();
  await expect(page.getByText("before this is not kept")).toBeVisible();
  writeFileSync(join(daemon.home, "workspace/go"), "");
  await expect(page.locator(".output")).toContainText("20000\n<b>went</b>");
  await inspect(page, "output");
  await button(page, "Close").click();
  await button(page, "Stop").click();
  await expect(running).toContainText("Stopped at");

  await inBackground(daemon, "sleep 120");
  await expect(button(page, "Stop")).toBeVisible();
  await daemon.kill();
  await expect(page.getByRole("alert").filter({ hasText: "not answering" }).first()).toBeVisible();
  await inspect(page, "offline");
  await daemon.start();
  await expect(page.getByText("Nothing runs in the background.")).toBeVisible({ timeout: 20_000 });
});
