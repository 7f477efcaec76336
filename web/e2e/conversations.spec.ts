import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { converse, useModel } from "./model";
import { button, desktop, inspect, say, test } from "./rig";

test.describe("on a desktop", () => {
  test.use({ ...desktop, colorScheme: "dark" });

  test("a conversation is renamed, pinned, saved, and deleted even while it is busy", async ({ page, daemon }) => {
    const old = await converse(daemon, "Check my battery");
    await daemon.api("PATCH", "/api/settings", { identity: { name: "Roo", greeting: "Morning!" } });
    await page.goto(daemon.link);
    await expect(page.getByRole("heading", { name: "Morning!" })).toBeVisible();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Roo");
    await expect(page.getByPlaceholder("Ask Roo")).toBeVisible();
    await say(page, "Run sleep 600");
    await say(page, "Read missing.txt");
    const titles = page.locator(".entry .one-line");
    await expect(titles).toHaveText(["Run sleep 600", "Check my battery"]);

    await button(page, "Options").last().click();
    await button(page, "Pin").click();
    await expect(titles).toHaveText(["Check my battery", "Run sleep 600"]);
    await daemon.api("PATCH", `/api/sessions/${old}`, { title: "Power: a/b" });
    await expect(titles.first()).toHaveText("Power: a/b");
    await button(page, "Options").first().click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save as Markdown").click()]);
    expect(download.suggestedFilename()).toBe("Power a b.md");
    expect(readFileSync(await download.path(), "utf8")).toContain("Your battery is at **76%**");

    await button(page, "This conversation").click();
    await page.getByLabel("Title").fill("A long nap");
    await inspect(page, "manage");
    await button(page, "Rename").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("A long nap");
    await button(page, "This conversation").click();
    await button(page, "Delete").click();
    await expect(page.getByText("Its messages go for good")).toBeVisible();
    await button(page, "Delete").click();
    await expect(page.getByRole("heading", { name: "Morning!" })).toBeVisible();
    await expect(titles).toHaveText(["Power: a/b"]);
    const { items } = await daemon.api("GET", "/api/audit");
    expect(items.map(({ name }) => name)).not.toContain("file_read");
  });
});

test.describe("with a model server", () => {
  test.use({ flags: [] });

  test("a search opens an old message that a summary has since replaced for the model", async ({ page, daemon }) => {
    await useModel(daemon, (_, { tools }) => [{ content: tools ? "noted" : "The owner counted." }]);
    const messages = Array.from({ length: 40 }, (_, i) =>
      i === 12 ? "🔑 the <b>gate</b> code is walrus" : `message ${i}`,
    );
    const id = await converse(daemon, ...messages);
    await page.goto(daemon.link);
    await expect(page.locator("textarea")).toBeVisible();
    await page.goto(`${daemon.url}/#/chat/${id}`);
    await button(page, "Model and sampling").click();
    await page.getByRole("checkbox", { name: "Compact mode" }).check();
    await button(page, "Save").click();
    await say(page, "and now?");
    await page.getByText("Summarised up to here").click();
    await expect(page.locator(".summary .markdown")).toContainText("The owner counted.");
    await expect(page.locator(".turn:has(~ .summary) .prompt").last()).toHaveText(/message 3\d/);
    await inspect(page, "summary");

    await button(page, "Conversations").click();
    await page.getByRole("searchbox").fill("narwhal");
    await expect(page.getByText("No message has these words.")).toBeVisible();
    await page.getByRole("searchbox").fill("walrus");
    await expect(page.locator(".hit mark")).toHaveText(["walrus"]);
    await inspect(page, "search");
    await page.getByRole("link", { name: "<b>gate</b>" }).click();
    await expect(page.locator(".found")).toHaveText(messages[12]);
    await expect(page.locator(".found")).toBeInViewport();
    await inspect(page, "found");
    await button(page, "Show newer").click();
    await expect(page.getByText("message 18")).toBeInViewport();
    await button(page, "Go to the latest").click();
    await expect(page.getByText("and now?")).toBeInViewport();
  });
});
