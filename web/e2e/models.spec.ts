import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { KEY, modelServer, useModel } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test.use({ flags: [] });

const ready = () => [{ content: "ready" }];
const saved = (daemon) => daemon.api("GET", "/api/settings");
const field = (page, label) => page.getByRole("textbox", { name: label, exact: true });

async function open(page, daemon, place) {
  await page.goto(daemon.link);
  await expect(page.locator("textarea")).toBeVisible();
  await page.goto(`${daemon.url}/#/${place}`);
}

async function choose(page, model, { address, key } = {}) {
  const sheet = page.getByRole("dialog");
  await sheet.getByRole("radio", { name: "Custom" }).check();
  if (address) await sheet.getByLabel("Address").fill(address);
  if (key) await sheet.getByLabel("API key").fill(key);
  await button(sheet, "List models").click();
  await sheet.getByRole("radio", { name: model }).check();
  await sheet.getByRole("button", { name: /save/i }).click();
  await expect(sheet).toBeHidden();
}

test("fallbacks keep their keys through any change, and routes come and go", async ({ page, daemon }) => {
  await useModel(daemon, ready);
  const spare = await modelServer(() => [{ content: "from the spare" }]);
  await open(page, daemon, "settings/model");
  await expect(page.getByRole("radiogroup", { name: "Provider" }).getByRole("radio")).toHaveCount(12);
  await page.getByRole("radio", { name: "Ollama" }).check();
  await expect(page.getByLabel("API key, if it needs one")).toBeVisible();
  await expect(page.getByLabel("Address")).toHaveValue("");

  await page.getByRole("radio", { name: "Fallbacks" }).check();
  await button(page, "Add a fallback").click();
  await choose(page, "test-large");
  await button(page, "Add a fallback").click();
  await choose(page, "test-small", { address: spare, key: KEY });
  await button(page, "Move up").click();
  await expect(page.locator(".spare strong")).toHaveText(["test-small", "test-large"]);
  await button(page, "Test").first().click();
  await expect(page.getByText("It answered in")).toBeVisible();
  await inspect(page, "fallbacks");
  await button(page, "Remove").last().click();
  await expect(page.locator(".spare")).toHaveCount(1);

  await daemon.api("DELETE", "/api/settings/key");
  await page.getByRole("link", { name: "Chat" }).click();
  await say(page, "hello");
  await expect(page.locator(".markdown")).toHaveText("from the spare");
  await page.goto(`${daemon.url}/#/settings/model/fallbacks`);
  await button(page, "Remove").click();
  await expect(page.getByText("No fallback yet")).toBeVisible();
  expect((await saved(daemon)).llm.fallback).toBeUndefined();

  await page.getByRole("radio", { name: "Routes" }).check();
  for (const position of ["first", "last"]) {
    await button(page, "Choose a model")[position]().click();
    await choose(page, "test-large", { address: spare, key: KEY });
  }
  await expect(button(page, "Test")).toHaveCount(1);
  await inspect(page, "routes");
  expect(Object.keys((await saved(daemon)).llm.routes)).toEqual(["cheap", "speech"]);
  await button(page, "Remove").first().click();
  await expect(page.locator(".spare")).toHaveCount(1);
  expect(Object.keys((await saved(daemon)).llm.routes)).toEqual(["speech"]);
});

test("an unknown price is never zero, and once set it is billed and held to the limits", async ({ page, daemon }) => {
  await useModel(daemon, ready);
  await open(page, daemon, "hub/cost");
  await expect(page.getByText("No model was called")).toBeVisible();
  await page.getByRole("link", { name: "Chat" }).click();
  await say(page, "Plan the week");
  await expect(page.locator(".markdown")).toHaveText("ready");
  await settled(page);
  await page.getByRole("link", { name: "Hub" }).click();
  await page.getByRole("link", { name: "Today: unknown" }).click();
  await expect(page.locator(".spent-today strong")).toHaveText("unknown");
  await expect(page.locator(".cost")).not.toContainText("$");

  await page.getByRole("link", { name: "Calls with no price: 1" }).click();
  await field(page, "Input").fill("100");
  await button(page, "Save").click();
  await expect(field(page, "Output")).toBeFocused();
  await field(page, "Output").fill("0");
  await field(page, "Context").fill("64,000");
  await field(page, "Temperature").fill("2.5");
  await button(page, "Save").click();
  await expect(page.getByText("Give a number from 0 to 2.")).toBeVisible();
  await inspect(page, "sampling");
  await field(page, "Temperature").fill("0");
  await field(page, "Seed").fill("7");
  await button(page, "Clear Seed").click();
  await field(page, "Stop texts").fill("END\n\\n\\n");
  await page.getByRole("radiogroup", { name: "Sees pictures" }).getByRole("radio", { name: "No" }).check();
  await button(page, "Save").click();
  await expect(page.getByText("$100.00 in, $0.00 out")).toBeVisible();
  expect((await saved(daemon)).llm.models["custom/test-small"]).toEqual({
    context: 64_000,
    price: { input: 100, output: 0 },
    vision: false,
    sampling: { temperature: 0, stop: ["END", "\n\n"] },
  });

  await page.goto(`${daemon.url}/#/chat`);
  await say(page, "And the month");
  await expect(page.locator(".markdown")).toHaveText("ready");
  await settled(page);
  await page.goto(`${daemon.url}/#/settings/budget`);
  await expect(page.locator(".spent-today strong")).toHaveText("at least $0.12");
  await field(page, "Daily budget, in dollars").fill("0,05");
  await field(page, "Hard ceiling, in dollars").fill("$0.10");
  await button(page, "Save").click();
  await expect(page.getByText("The ceiling is reached")).toBeVisible();
  await expect(page.getByText("No cheap model is set")).toBeVisible();
  await inspect(page, "budget");
  expect((await saved(daemon)).budget).toEqual({ daily_usd: 0.05, ceiling_usd: 0.1 });

  const { conversations } = await daemon.api("GET", "/api/cost");
  await daemon.api("DELETE", `/api/sessions/${conversations[1].name}`);
  await page.getByRole("link", { name: "See the cost" }).click();
  await page.getByRole("radio", { name: "7 days" }).check();
  await expect(page.getByRole("img", { name: "at least $0.12 in 7 days" })).toBeVisible();
  await page
    .locator(".u-over")
    .first()
    .tap({ position: { x: 10, y: 50 } });
  await expect(page.locator("figcaption")).toHaveText([/ \$0\.00$/, /2,580 tokens$/]);
  await expect(page.getByText("A deleted conversation")).toBeVisible();
  await expect(page.getByText("By job")).toBeHidden();
  await page.getByText("The days as a table").click();
  await expect(page.getByRole("cell")).toHaveText(["at least $0.12", "2,468", "0", "112"]);
  await inspect(page, "cost");
  await page.getByRole("link", { name: "And the month" }).click();
  await say(page, "And the year");
  await expect(page.getByRole("alert")).toContainText("ceiling of $0.10");

  await page.goto(`${daemon.url}/#/settings/budget`);
  await button(page, "Clear Daily budget, in dollars").click();
  await field(page, "Hard ceiling, in dollars").fill("0");
  await button(page, "Save").click();
  await expect(page.getByText("No daily limit is set.")).toBeVisible();
  expect((await saved(daemon)).budget).toBeUndefined();
});

test("a refresh brings limits and prices, beneath the owner's own", async ({ page, daemon }) => {
  const model = { tool_call: true, limit: { context: 50_000, output: 4000 }, cost: { input: 0.25, output: 2 } };
  let table = "<html>";
  const catalogue = createServer((_, response) => response.end(table));
  await once(catalogue.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${catalogue.address().port}`;
  const llm = { provider: "groq", base_url: await modelServer(ready), model: "test-large", catalog_url: address };
  await daemon.api("PATCH", "/api/settings", { llm: { ...llm, models: { "groq/test-large": { context: 9000 } } } });
  await open(page, daemon, "settings/budget");
  await page.getByRole("link", { name: "Set a price for groq/test-large" }).click();
  await expect(field(page, "Context")).toHaveAccessibleDescription("Your own");
  await expect(field(page, "Input")).toHaveAccessibleDescription("Unknown");
  await expect(field(page, "Top K")).toHaveAccessibleDescription("This model ignores it");
  await button(page, "Close").click();

  await expect(page.getByText("Never refreshed")).toBeVisible();
  await expect(page.getByText("A refresh contacts 127.0.0.1")).toBeVisible();
  await button(page, "Refresh limits and prices").click();
  await expect(page.getByRole("alert")).toBeVisible();
  table = JSON.stringify({ groq: { models: { "test-large": model } } });
  await button(page, "Refresh limits and prices").click();
  await expect(page.getByText("Last refreshed")).toBeVisible();
  await expect(page.locator(".models")).toContainText("9,000 tokens$0.25 in, $2.00 out");
  await inspect(page, "details");
  await page.getByRole("button", { name: "groq/test-large" }).click();
  await expect(field(page, "Input")).toHaveAccessibleDescription("Known");
  await button(page, "Remove mine").click();
  await expect(page.locator(".models")).toContainText("50,000 tokens");
  expect((await saved(daemon)).llm.models).toBeUndefined();
});

test("identity and the switches are saved, and really cleared", async ({ page, daemon }) => {
  await useModel(daemon, ready);
  await open(page, daemon, "settings/identity");
  async function fill(texts) {
    for (const [label, text] of Object.entries(texts)) {
      await field(page, label).fill(text);
      await button(page, "Save").click();
      await expect(button(page, "Save")).toBeHidden();
    }
  }
  await fill({ Name: "Roo", Personality: "Brief.\nWarm.", Greeting: "Hello", "Language of answers": "French" });
  await page.getByRole("checkbox", { name: "Titles by the model" }).click();
  await expect
    .poll(() => saved(daemon))
    .toMatchObject({
      identity: { name: "Roo", personality: "Brief.\nWarm.", greeting: "Hello", language: "French" },
      agent: { model_titles: true },
    });
  await inspect(page, "identity");
  await fill({ Name: "", Personality: "", Greeting: "", "Language of answers": "" });
  await page.getByRole("checkbox", { name: "Titles by the model" }).click();
  await expect.poll(async () => (await saved(daemon)).agent.model_titles).toBeUndefined();
  expect((await saved(daemon)).identity).toEqual({ name: "Joey" });

  await page.goto(`${daemon.url}/#/settings/budget`);
  for (const compact of [true, undefined]) {
    await page.getByRole("checkbox", { name: "Compact mode" }).click();
    await expect.poll(async () => (await saved(daemon)).llm.compact).toBe(compact);
  }

  await daemon.kill();
  await page.getByRole("checkbox", { name: "Compact mode" }).click();
  await expect(page.getByRole("alert")).toContainText("Joey is not answering");
  await expect(page.getByRole("checkbox", { name: "Compact mode" })).not.toBeChecked();
});
