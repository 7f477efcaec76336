import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { write } from "./memories";
import { KEY, useModel } from "./model";
import { button, inspect, test } from "./rig";

/** An embeddings server that knows one key, and answers once `ready` has resolved. */
async function embedder(ready) {
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${KEY}`)
      return send(401, { error: { message: "Incorrect API key provided" } });
    if (request.url !== "/v1/embeddings") return send(404, { error: { message: "Not found" } });
    const { input } = await json(request);
    await ready;
    const vector = (text) => Array.from({ length: 16 }, (_, place) => Math.sin(text.length * (place + 1)));
    send(200, { data: input.map((text, index) => ({ index, embedding: vector(text) })) });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test.use({ flags: [] });

test("the embeddings say that they are unset, failing, filling or done, and Privacy says where memories went", async ({
  page,
  daemon,
}) => {
  await useModel(daemon, () => [{ content: "Hello." }]);
  await write(daemon, "Bins go out on Tuesday");
  await page.goto(`${daemon.link}/hub/memory`);
  await button(page, "Found by words · Kept for good").click();
  await page.getByRole("link", { name: "Choose a model" }).click();
  await expect(page.getByText("Your memories, and each message that you send, go to this provider.")).toBeVisible();

  const gate = new EventEmitter();
  const base_url = await embedder(once(gate, "open"));
  async function route(api_key) {
    const embedding = { provider: "custom", base_url, model: "test-vectors", api_key };
    await daemon.api("PATCH", "/api/settings", { llm: { routes: { embedding } } });
  }
  await route("sk-test-wrong-0123456789");
  await page.goBack();
  await page.getByRole("button", { name: "Embedding has a problem" }).click();
  const sheet = page.getByRole("dialog");
  await expect(sheet.getByRole("alert")).toContainText("key");
  await inspect(page, "failed");

  await route(KEY);
  await page.reload();
  await page.getByRole("button", { name: "Embedding: 0 of 1" }).click();
  await expect(sheet.getByRole("progressbar")).toBeVisible();
  await inspect(page, "filling");
  gate.emit("open");
  await expect(sheet).toContainText("Found by words and meaning");

  await page.goto(`${daemon.url}/#/hub/privacy`);
  await expect(page.getByRole("link", { name: "In the background, for embeddings" })).toContainText("Memories to");
  await inspect(page, "privacy");
});

test("a retention says what it will delete, and deletes only once confirmed", async ({ page, daemon }) => {
  await useModel(daemon, () => [{ content: "Hello." }]);
  await write(daemon, "An old memory");
  await write(daemon, "An old line of the profile", { note: "user" });
  // The same entries, as if they had been stored long ago.
  const backup = await daemon.api("GET", "/api/export");
  for (const memory of backup.memories) {
    await daemon.api("DELETE", `/api/memory/${memory.id}`);
    memory.stored_at = "2020-01-01T00:00:00Z";
  }
  await daemon.api("POST", "/api/import", backup);
  await write(daemon, "A new memory");
  const retention = async () => (await daemon.api("GET", "/api/settings")).memory?.retention_days;
  const rows = page.locator("button.memory-row .memory-words");

  await page.goto(`${daemon.link}/hub/memory`);
  await page.getByRole("button", { name: "Kept for good" }).click();
  const days = page.getByRole("dialog").getByRole("textbox");
  await days.fill("30");
  await button(page, "Save").click();
  await expect(page.getByText("each is deleted 30 days after it was stored")).toBeVisible();
  await inspect(page, "retention");
  await button(page, "Cancel").click();
  expect(await retention()).toBeUndefined();
  await expect(rows).toHaveCount(3);

  await button(page, "Save").click();
  await button(page, "Delete old ones").click();
  await expect(rows).toHaveText(["A new memory", "An old line of the profile"]);
  expect(await retention()).toBe(30);

  await days.fill("");
  await button(page, "Save").click();
  await expect.poll(retention).toBeUndefined();
});
