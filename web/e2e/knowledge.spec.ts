import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { put } from "./files";
import { useScript } from "./model";
import { button, cable, desktop, inspect, say, settled, test } from "./rig";

const MANUAL = `<body style="font-family: serif"><h1>Boiler</h1><div style="columns: 2"><p>The office staff find it efficient.</p>
  <p>Bleed the radiators before winter.</p></div><p style="break-before: page">Café owners: cover the pipes.</p>`;
const NOTES = "# House\n## Heating\nThe plumber bleeds each radiator in autumn.\n## Garden\nThe hose is in the shed.";

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const add = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
const documents = (page) => page.getByRole("navigation", { name: "Documents" }).getByRole("link");

async function printed(context, html) {
  const sheet = await context.newPage();
  await sheet.setContent(html);
  const pdf = await sheet.pdf();
  await sheet.close();
  return pdf;
}

test("a page that the browser saved whole is read", async ({ page, context, daemon }) => {
  const sheet = await context.newPage();
  await sheet.setContent(MANUAL);
  const { data } = await (await context.newCDPSession(sheet)).send("Page.captureSnapshot");
  await sheet.close();
  await page.goto(await daemon.linkTo("hub/knowledge"));
  await add(page, file("boiler.mhtml", data));
  await documents(page).click();
  await expect(page.locator(".passage p")).toHaveText(/^Boiler\s+The office .+Café owners: cover the pipes\.$/s);
});

test("files are added, found, edited and deleted", async ({ page, context, daemon }) => {
  const pdf = await printed(context, MANUAL);
  await page.goto(await daemon.linkTo("hub/knowledge"));
  await expect(page.getByText("Add manuals, notes and tables")).toBeVisible();
  await inspect(page, "empty");

  await add(
    page,
    file("boiler.pdf", pdf),
    file("house.md", NOTES),
    file("from windows.md", Buffer.from(`\uFEFF${NOTES.replaceAll("\n", "\r\n")}`, "utf16le")),
    file("parts.csv", "Part;Price\nValve;12,50\n"),
    file("letter.docx", "PK\x03\x04".padEnd(6_000_000, "\0")),
  );
  await expect(page.getByRole("alert")).toContainText("office document");
  await expect(page.getByText("“House” has the same content")).toBeVisible();
  await expect(documents(page)).toContainText(["parts", "House", "boiler"]);
  await inspect(page, "list");
  await button(page, "Dismiss letter.docx").click();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.getByRole("searchbox").fill("cafe pipe");
  await expect(page.locator(".match").first().locator("mark")).toHaveText(["Café", "pipes"]);
  await inspect(page, "matches");
  await page.locator(".match").first().click();
  await expect(page.locator(".passage.found")).toContainText("page 2");
  await page.getByRole("link", { name: "Read from the start" }).click();
  await expect(page.locator(".passage p").first()).toHaveText(/office staff find it efficient\.\s+Bleed the radiators/);
  await inspect(page, "document");

  await button(page, "Edit this passage").last().click();
  await page.getByLabel("Text", { exact: true }).fill("Wrap the <b>taps</b>.");
  await inspect(page, "edit");
  await button(page, "Save").click();
  await expect(page.locator(".passage p").last()).toHaveText("Wrap the <b>taps</b>.");
  await button(page, "Rename").click();
  await page.getByLabel("Title").fill("The boiler");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "The boiler" })).toBeVisible();

  await button(page, "Delete").click();
  await inspect(page, "delete");
  await button(page, "Cancel").click();
  expect((await daemon.api("GET", "/api/knowledge")).items).toHaveLength(3);
  await button(page, "Delete").click();
  await button(page.locator("dialog"), "Delete").click();
  await page.getByRole("searchbox").fill("taps");
  await expect(page.getByText("No passage has these words.")).toBeVisible();
});

test("a file shows its progress, and can be stopped", async ({ page, daemon }) => {
  await page.goto(await daemon.linkTo("hub/knowledge"));
  await page.route("**/api/knowledge/files?*", () => {});
  await add(page, file("slow.txt", "Words"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await inspect(page, "progress");
  await button(page, "Stop slow.txt").click();
  await expect(page.locator(".arrivals")).toHaveCount(0);
});

test("pasted text outlasts a lost connection", async ({ page, daemon }) => {
  const line = await cable(daemon);
  await page.goto(`${line.link}/hub/knowledge`);
  await button(page, "Paste text").click();
  await page.getByLabel("Text", { exact: true }).fill(NOTES);
  line.cut();
  await button(page, "Add").click();
  await expect(page.locator("dialog").getByRole("alert")).toContainText("not answering");
  await inspect(page, "offline");
  line.mend();
  await button(page, "Add").click();
  await expect(documents(page)).toContainText(["House"]);

  await page.evaluate(() => location.assign("#/hub/knowledge/gone"));
  await expect(page.getByRole("alert")).toContainText("no such document");
});

test("RAGFlow is set up and tested", async ({ page, daemon }) => {
  const server = createServer(({ headers, method, url }, reply) => {
    const known = `${method} ${url} ${headers.authorization}` === "POST /api/v1/retrieval Bearer ragflow-0123456789";
    reply.end(JSON.stringify(known ? { code: 0, data: { chunks: [] } } : { code: 109, data: false, message: "No" }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto(await daemon.linkTo("hub/knowledge"));
  await page.getByRole("link", { name: "RAGFlow" }).click();
  await page.getByLabel("RAGFlow address").fill(`http://127.0.0.1:${server.address().port}/api/v1`);
  await page.getByLabel("Dataset IDs").fill("a1，b2");
  await button(page, "Save and test").click();
  await expect(page.getByRole("alert")).toContainText("did not accept the key");
  await page.getByLabel("API key").fill("ragflow-0123456789");
  await button(page, "Save and test").click();
  await expect(page.getByText("RAGFlow took the key")).toBeVisible();
  await expect(page.getByLabel("Dataset IDs")).toHaveValue("a1, b2");
  await expect(page.getByLabel("API key")).toHaveValue("");
  await inspect(page, "ragflow");
});

test.describe("in a chat", () => {
  test.use({ flags: [] });
  test("results show as passages and documents, and lead to them", async ({ page, daemon }) => {
    put(daemon, { "house.md": "# House\nNothing yet." });
    await daemon.api("POST", "/api/knowledge", { path: "house.md" });
    put(daemon, { "house.md": NOTES });
    await useScript(
      daemon,
      ["kb_add", { path: "house.md" }],
      ["kb_list", {}],
      ["kb_search", { query: "radiators" }],
      "In autumn.",
    );
    await page.goto(await daemon.linkTo("chat"));
    await say(page, "When are they bled?");
    await expect(page.locator(".request")).toContainText(/replaces\s*House/i);
    await inspect(page, "card");
    await button(page, "Allow once").click();
    await expect(page.getByText("In autumn.", { exact: true })).toBeVisible();
    await settled(page);
    await expect(page.locator(".listed-document")).toContainText(["has replaced", "2 passages"]);
    await inspect(page, "results");
    await page.getByText("House › Heating").first().click();
    await page.getByRole("link", { name: "Open the document" }).click();
    await expect(page.locator(".passage.found")).toContainText("bleeds each radiator");
  });
});

async function look(page, context, daemon, place) {
  const pdf = await printed(context, MANUAL);
  await daemon.api("POST", "/api/knowledge", { text: NOTES });
  await page.goto(await daemon.linkTo("hub/knowledge"));
  await add(page, file("boiler.pdf", pdf), file("old.txt", Buffer.from("b9f8c2afb5c4", "hex")));
  await expect(page.getByRole("alert")).toContainText("GBK");
  await inspect(page, "list");
  await page.getByRole("link", { name: "boiler" }).click();
  await expect(page.locator(".passage").first()).toContainText(place);
  await inspect(page, "document");
}

test.describe("in Chinese, in the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });
  test("a document is shown", ({ page, context, daemon }) => look(page, context, daemon, "第 1 页"));
});

test.describe("on a desktop", () => {
  test.use(desktop);
  test("a document is shown", ({ page, context, daemon }) => look(page, context, daemon, "page 1"));
});
