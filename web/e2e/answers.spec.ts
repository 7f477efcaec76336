import { expect } from "@playwright/test";
import { KEY, modelServer, useModel } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test.use({ flags: [] });

test("editing or regenerating replaces what came after, on every open page", async ({ page, context, daemon }) => {
  let answers = 0;
  const usage = { prompt_tokens: 2000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 1000 } };
  const models = { "custom/test-small": { price: { input: 10, output: 40, cache_read: 1 } } };
  await useModel(daemon, () => [{ content: `answer ${++answers}` }, { usage }], { models });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(daemon.link);
  await say(page, "first");
  await say(page, "second");
  await expect(page.locator(".turn footer").last()).toHaveText(
    "custom/test-smallTokens: 2,000 in, 100 out · 1,000 cached · Cost: $0.015",
  );
  await expect(page.getByText("This conversation so far: $0.03")).toBeVisible();
  await inspect(page, "answers");
  await button(page, "Copy").first().click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("first");

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.locator(".markdown")).toHaveText(["answer 1", "answer 2"]);
  await button(page, "Regenerate").last().click();
  await expect(other.locator(".markdown")).toHaveText(["answer 1", "answer 3"]);
  await settled(page);
  await button(page, "Edit and resend").first().click();
  await page.getByLabel("Your message").fill("first, put better");
  await expect(page.getByRole("dialog")).toContainText("everything after it will be removed.What was done stays done");
  await inspect(page, "edit");
  await button(page, "Resend").click();
  for (const each of [page, other]) {
    await expect(each.locator(".prompt, .markdown")).toHaveText(["first, put better", "answer 4"]);
  }
});

test("a conversation gets its own model and sampling, even before its first message", async ({ page, daemon }) => {
  const asked = [];
  await useModel(daemon, (_, { model, temperature, seed }) => [
    { content: `reply ${asked.push({ model, temperature, seed })}` },
  ]);
  await page.goto(daemon.link);
  await button(page, "Model and sampling").click();
  await page.getByRole("radio", { name: "Another from" }).check();
  await page.getByRole("radio", { name: "test-large" }).check();
  await inspect(page, "tuning");
  await page.getByLabel("Temperature").fill("0.3");
  await page.getByRole("radio", { name: "Next message only" }).check();
  await page.getByLabel("Seed", { exact: true }).fill("7");
  await button(page, "Save").click();
  await say(page, "one");
  await say(page, "two");
  await expect(page.getByText("reply 2")).toBeVisible();
  await page.reload();
  await expect(page.locator(".turn footer").last()).toContainText(/custom\/test-large.*Cost: unknown/);
  await button(page, "Model and sampling").click();
  await expect(page.getByLabel("Temperature", { exact: true })).toHaveValue("0.3");
  await page.getByRole("radio", { name: "The usual model" }).check();
  await button(page, "Save").click();
  await say(page, "three");
  await expect(page.getByText("reply 3")).toBeVisible();
  expect(asked).toEqual([
    { model: "test-large", temperature: 0.3, seed: 7 },
    { model: "test-large", temperature: 0.3 },
    { model: "test-small", temperature: 0.3 },
  ]);

  const models = { "custom/test-small": { samples: false } };
  await daemon.api("PATCH", "/api/settings", { llm: { models } });
  await button(page, "Model and sampling").click();
  await expect(page.getByLabel("Temperature", { exact: true })).toHaveAccessibleDescription("This model ignores it");
});

test("the page says when another model is asked, and afterwards why", async ({ page, daemon }) => {
  let answer = () => {};
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  const spare = { provider: "custom", base_url: await modelServer(() => answered), model: "test-large", api_key: KEY };
  await useModel(daemon, () => 500, { fallback: [spare] });
  await page.goto(daemon.link);
  await say(page, "hello");
  await expect(page.locator(".late")).toContainText("Asking another model…");
  await inspect(page, "fallback");
  answer([{ content: "The spare speaks." }]);
  await settled(page);
  await expect(page.locator(".late")).toHaveCount(0);
  await page.reload();
  await expect(page.locator(".turn footer")).toContainText(/test-large.*Not the usual model. custom\/test-small/);
  await inspect(page, "detour");
});
