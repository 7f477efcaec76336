import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { calls, KEY, modelServer } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test.describe("without mock mode", () => {
  test.use({ flags: [] });

  test("first run goes from a pairing code to a working chat", async ({ page, daemon }) => {
    const note = calls(["file_write", { path: "note.md", content: "bread" }]);
    const address = await modelServer((messages) => [
      messages.at(-1).content.startsWith("save") ? note : { content: "ready" },
    ]);
    await page.goto(daemon.url);
    await page.getByLabel("Pairing code").fill("1111");
    await button(page, "Pair").click();
    await expect(page.getByRole("alert")).toContainText("joey open");
    await inspect(page, "pairing");
    await page.getByLabel("Pairing code").fill(daemon.code.replace("-", " "));
    await button(page, "Pair").click();

    await page.getByRole("radio", { name: "Custom" }).check();
    await inspect(page, "provider");
    await page.getByLabel("Address").fill(` ${address}/ `);
    await page.getByLabel("API key").fill("sk-wrong-key");
    await button(page, "List models").click();
    await expect(page.getByRole("alert")).toContainText("did not accept the API key");
    await expect(page.getByRole("alert")).toBeInViewport();
    await page.getByLabel("API key").fill(` ${KEY} `);
    await button(page, "List models").click();
    await page.getByRole("radio", { name: "test-small" }).check();
    await button(page, "Test and save").scrollIntoViewIfNeeded();
    await inspect(page, "models");
    await button(page, "Test and save").click();

    await expect(page.getByText("test-small answered the test.")).toBeVisible();
    await page.reload();
    await expect(page.getByText("Step 2 of 2")).toBeVisible();
    await page.getByRole("checkbox", { name: "Change workspace files" }).check();
    await button(page, "Start chatting").click();
    await say(page, "save a note");
    await expect(page.locator(".markdown")).toHaveText("ready");
    expect(readFileSync(join(daemon.home, "workspace/note.md"), "utf8")).toBe("bread");

    await page.goto(`${daemon.url}/#/settings/model`);
    await expect(page.getByLabel("API key")).toHaveAttribute("placeholder", "••••ghij");
    await button(page, "Test and save").click();
    await expect(page.getByText("Saved. The model answered")).toBeVisible();
    await button(page, "Forget key").click();
    await expect(button(page, "Forget key")).toBeHidden();
    await page.getByRole("link", { name: "Chat" }).click();
    await say(page, "hello");
    await expect(page.getByRole("alert")).toContainText("Paste a valid key in Settings");
  });
});

test("the mode, a tool's rule and a grant's limits reach the gate", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await say(page, "Save a note: buy bread");
  await button(page, "Always allow").click();
  await settled(page);

  await page.goto(`${daemon.url}/#/settings/grants`);
  await button(page, "Limits").click();
  await page.getByLabel("Uses a day").fill("3");
  await page.getByLabel("Expires").fill("2099-01-01T10:00");
  await inspect(page, "limits");
  await button(page, "Save").click();
  await expect(page.getByText(/0 of 3 used today · until 1 Jan 2099/)).toBeVisible();
  await button(page, "Revoke").click();
  await expect(page.getByText("it is listed here")).toBeVisible();

  await page.goto(`${daemon.url}/#/settings/mode`);
  await page.getByRole("radio", { name: "Auto" }).click();
  await expect.poll(async () => (await daemon.api("GET", "/api/settings")).permissions.mode).toBe("auto");
  await page.getByLabel("Steps in one turn").fill("9000");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("from 1 to 200");

  await page.goto(`${daemon.url}/#/settings/power`);
  await page.getByRole("radio", { name: "Battery saver" }).click();
  await expect.poll(async () => (await daemon.api("GET", "/api/settings")).power.wake_lock).toBe("saver");

  await page.goto(`${daemon.url}/#/settings/tools`);
  await page.getByRole("button", { name: "Shell" }).click();
  await expect(page.getByRole("button", { name: /^Other/ })).toHaveCount(0);
  await expect(page.getByRole("radiogroup", { name: "Run a shell command" }).getByRole("radio")).toHaveCount(3);
  await page.getByLabel(/Search \d+ tools/).fill("no such thing");
  await expect(page.getByText("No tool matches.")).toBeVisible();
  await page.getByLabel(/Search \d+ tools/).fill(" FILE ");
  await expect(page.getByRole("radiogroup", { name: "Run a shell command" })).toHaveCount(0);
  await page.getByRole("radiogroup", { name: "Write files" }).getByRole("radio", { name: "Deny" }).click();
  await expect.poll(async () => (await daemon.api("GET", "/api/grants")).items).toMatchObject([{ effect: "deny" }]);
  await expect(page.getByText("1 set by you")).toBeVisible();
  await inspect(page, "tools-filtered");
  expect(await daemon.api("POST", "/api/tools/file_write", { path: "x", content: "" })).toMatchObject({
    status: "denied",
  });
  expect(existsSync(join(daemon.home, "workspace/x"))).toBe(false);
});

test("the workspace's settings are all set on the page, and reach the tools", async ({ page, daemon }) => {
  const saved = async (part) => (await daemon.api("GET", "/api/settings"))[part];
  async function enter(label, text) {
    await page.getByLabel(label, { exact: true }).and(page.locator("input")).fill(text);
    await page.keyboard.press("Enter");
  }
  await daemon.api("PATCH", "/api/settings", { workspace: { roots: ["~/notes"] } });
  await page.goto(await daemon.linkTo("settings/workspace"));
  await page.getByRole("checkbox", { name: "Termux's links to storage" }).click();
  await expect.poll(async () => (await saved("workspace")).roots).toEqual(["~/notes", "~/storage"]);
  await enter("Another folder", "notes");
  await expect(page.getByRole("alert")).toContainText("Give the whole path");
  await enter("Another folder", " $HOME/books/ ");
  await expect(button(page, "Remove ~/books")).toBeVisible();
  await inspect(page, "roots");
  await button(page, "Remove ~/notes").click();
  await expect(button(page, "Remove ~/notes")).toBeHidden();
  await page.getByRole("checkbox", { name: "Termux's links to storage" }).click();
  await expect.poll(async () => (await saved("workspace")).roots).toEqual(["~/books"]);

  await enter("Blocked paths", "{diary,tax}/**");
  await expect(button(page, "Remove {diary,tax}/**")).toBeVisible();
  await enter("Blocked extensions", "*.KDBX，pem");
  await expect(page.getByLabel("Blocked extensions")).toHaveValue(".kdbx, .pem");
  for (const path of ["tax/2026.txt", "keys.kdbx"]) {
    expect(await daemon.api("POST", "/api/tools/file_read", { path })).toMatchObject({ code: "path_closed" });
  }
  await inspect(page, "blocked");
  await button(page, "Remove {diary,tax}/**").click();
  await enter("Largest file, in MB", "5");
  await enter("Whole workspace, in MB", "50");
  await enter("Undo and automatic snapshots, in MB", "20");
  await expect
    .poll(() => saved("workspace"))
    .toEqual({
      roots: ["~/books"],
      blocked_extensions: [".kdbx", ".pem"],
      max_file_mb: 5,
      max_total_mb: 50,
      history_mb: 20,
    });
  await inspect(page, "quotas");

  await enter("Seconds that code may run", "90");
  await enter("Blocked imports", "");
  await enter("Jupyter address", "http://127.0.0.1:1/lab?token=0123456789abcdef0123");
  await expect(page.getByLabel("Jupyter address")).toHaveValue("http://127.0.0.1:1");
  await expect(page.getByLabel("Jupyter token")).toHaveAttribute("placeholder", "••••0123");
  await enter("Jupyter token", "0123456789abcdef4567");
  await expect(page.getByLabel("Jupyter token")).toHaveValue("");
  expect(await saved("python")).toMatchObject({ timeout: 90, blocked_imports: [], jupyter_token: "••••4567" });
  await inspect(page, "python");

  await button(page, "Add a token").click();
  await page.getByLabel("Host", { exact: true }).fill(" https://git.example.com/home/notes.git");
  await page.getByLabel("Access token").fill(KEY);
  await inspect(page, "token");
  await button(page, "Save").click();
  await expect(page.getByRole("listitem").filter({ hasText: "git.example.com" })).toContainText("••••ghij");
  await inspect(page, "tokens");
  await button(page, "Remove git.example.com").click();
  await expect.poll(async () => (await daemon.api("GET", "/api/git/tokens")).items).toEqual([]);
});

test("a fingerprint guards its own switch and a danger card, and a failed one changes nothing", async ({
  page,
  daemon,
}) => {
  const touch = page.getByText("Touch the fingerprint sensor");
  const guard = page.getByRole("checkbox", { name: "Fingerprint for danger" });
  await page.goto(await daemon.linkTo("settings/mode"));
  daemon.phone.change({ Finger: "ERROR_NO_HARDWARE" });
  await guard.click();
  await expect(page.getByRole("alert")).toContainText("no fingerprint sensor");
  await expect(guard).not.toBeChecked();
  daemon.phone.change({ Finger: "" });
  await guard.click();
  await expect(guard).toBeChecked();

  await page.getByRole("link", { name: "Chat" }).click();
  await say(page, "Text Mum: on my way");
  daemon.phone.change({ Finger: "ERROR_LOCKOUT" });
  await button(page, "Allow once").click();
  await expect(page.locator(".request").getByRole("alert")).toContainText("did not recognise a fingerprint");
  expect(daemon.sent()).toEqual([]);
  daemon.phone.change({ Finger: "" });
  await button(page, "Allow once").click();
  await expect.poll(() => daemon.sent()).toHaveLength(1);

  await say(page, "Text Dentist: running late");
  daemon.phone.change({ Faults: { "termux-fingerprint": "hang" } });
  await button(page, "Allow once").click();
  await expect(touch).toBeVisible();
  await expect(button(page, "Deny")).toBeInViewport();
  await inspect(page, "sensor");
  await button(page, "Deny").click();
  await expect(page.getByText("You denied this")).toBeVisible();
  expect(daemon.sent()).toHaveLength(1);
});

test("a second browser pairs by a link from Settings, and is signed out when revoked", async ({
  page,
  browser,
  daemon,
}) => {
  await page.goto(daemon.link);
  await expect(page.locator("textarea")).toBeVisible();
  expect(page.url()).not.toContain("pair=");
  await page.goto(`${daemon.url}/#/settings/devices`);
  await button(page, "Pair a device").click();
  const link = await page.locator(".copyable code").textContent();
  await inspect(page, "invitation");
  const other = await browser.newPage();
  await other.goto(link);
  await expect(other.locator("textarea")).toBeVisible();
  await button(page, "Close").click();
  await expect(button(page, "Revoke")).toHaveCount(2);
  await button(page, "Revoke").first().click();
  await expect(other.getByRole("heading", { name: "Pair this browser" })).toBeVisible();
  await other.close();

  await button(page, "New token").click();
  await page.getByLabel("Name", { exact: true }).fill("Prometheus");
  await page.getByRole("dialog").getByRole("button", { name: "New token" }).click();
  const headers = { Authorization: `Bearer ${await page.locator(".copyable code").textContent()}` };
  expect((await page.request.get(`${daemon.url}/api/metrics`, { headers })).status()).toBe(200);
  expect((await page.request.get(`${daemon.url}/api/sessions`, { headers })).status()).toBe(403);
});

test("the page can be installed, and then opens while the daemon is down", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("/")))).toBe(true);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  // A test's browser profile is a private one, which is the one obstacle that is not the page's.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  for (const { src } of JSON.parse(data).icons) expect((await page.request.get(daemon.url + src)).ok()).toBe(true);

  await daemon.kill();
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Check that it is running in Termux");
  await expect(page.locator(".copyable")).toHaveText(["joey service start", "joey serve"]);
  await inspect(page, "down");
  await daemon.start();
  await expect(page.locator("textarea")).toBeVisible();
});
