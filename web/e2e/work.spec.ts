import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { pathIn, put, read } from "./files";
import { GIT_TOKEN, gitServer } from "./git";
import { useScript } from "./model";
import { button, inspect, say, settled, test } from "./rig";

test.use({ flags: [] });

/** Every entry of the workspace, with its mode and its bytes. */
function everything(daemon) {
  const paths = readdirSync(pathIn(daemon, "."), { recursive: true }).sort();
  return paths.map((path) => {
    const stat = statSync(pathIn(daemon, path));
    return [path, stat.mode, stat.isFile() && readFileSync(pathIn(daemon, path), "hex")];
  });
}

const card = (page, title) => page.locator(".tool-card").filter({ has: page.locator(".title", { hasText: title }) });

/** Waits for the card that holds these words, and allows it. */
async function allow(page, words, label = "Allow once") {
  await button(page.locator(".request", { hasText: words }), label).click();
}

async function open(page, daemon, message) {
  await page.goto(await daemon.linkTo("chat"));
  await say(page, message);
}

const FIZZBUZZ = `for n in range(1, 16):
    print("Fizz" * (n % 3 == 0) + "Buzz" * (n % 5 == 0) or n)
`;

test("the agent writes, runs, commits and pushes fizzbuzz, and undoing the turn restores every byte", async ({
  page,
  daemon,
}) => {
  const remote = await gitServer(daemon.home);
  put(daemon, { "README.md": "\uFEFF# Games\r\n\r\nNone yet.\r\n" });
  put(daemon, { "art/icon.bin": Buffer.from([0, 255, 13, 10, 26]) });
  chmodSync(pathIn(daemon, "README.md"), 0o640);
  const before = everything(daemon);
  const results = await useScript(
    daemon,
    ["file_write", { path: "fizzbuzz.py", content: FIZZBUZZ }],
    ["file_edit", { path: "README.md", old: "None yet.", new: "Run fizzbuzz.py." }],
    ["shell_exec", { command: "python3 fizzbuzz.py | tee out.txt" }],
    ["git_init", {}],
    ["git_add", {}],
    ["git_commit", { message: "Add fizzbuzz" }],
    ["git_remote_set", { url: remote.url }],
    ["git_push", {}],
    "It is pushed.",
  );

  await page.goto(await daemon.linkTo("settings/workspace"));
  await page.getByRole("textbox", { name: "Server", exact: true }).fill(remote.host);
  await button(page, "Add").click();
  await expect(page.getByRole("list", { name: "Server" })).toHaveText(remote.host);
  await button(page, "Add a token").click();
  await page.getByLabel("Host", { exact: true }).fill(remote.url);
  await page.getByLabel("Access token").fill(GIT_TOKEN);
  await button(page, "Save").click();
  await expect(button(page, `Remove ${remote.host}`)).toHaveCount(2);

  await page.getByRole("link", { name: "Chat" }).click();
  await say(page, "Write fizzbuzz, run it, and push it");
  await expect(page.locator(".request ins")).toHaveText(FIZZBUZZ.trimEnd().split("\n"));
  await expect(button(page, "Allow once")).toBeEnabled();
  await inspect(page, "write");
  await allow(page, "fizzbuzz.py");
  await expect(page.locator(".request :is(del, ins)")).toHaveText(["None yet.", "Run fizzbuzz.py."]);
  await page.getByText("The text as it was given").click();
  await expect(page.locator(".request dd:visible")).toHaveText(["README.md", "None yet.", "Run fizzbuzz.py."]);
  await expect(button(page, "Allow once")).toBeEnabled();
  await inspect(page, "edit");
  for (const words of ["README.md", "tee out.txt", "Start a git", "Stage", "Add fizzbuzz", remote.url]) {
    await allow(page, words);
  }
  await expect(page.locator(".request")).toContainText(/Push to a git remote.*Add fizzbuzz/);
  await expect(page.locator(".request .facts")).toContainText(remote.url);
  await expect(button(page, "Allow once")).toBeEnabled();
  await inspect(page, "push");
  await allow(page, "Push");
  await expect(page.getByText("It is pushed.")).toBeVisible();
  await settled(page);
  await expect(page.locator('.tool-card[data-status="ok"]')).toHaveCount(8);
  await expect(card(page, "tee out.txt").locator(".output")).toContainText("13\n14\nFizzBuzz");
  expect(results[2]).toContain(String.raw`4\nBuzz\nFizz\n7`);
  expect(results.join()).not.toContain(GIT_TOKEN);
  expect(remote.git("log", "--format=%s", "main")).toBe("Add fizzbuzz\n");
  expect(remote.git("show", "main:fizzbuzz.py")).toBe(FIZZBUZZ);
  remote.git("fsck", "--strict");
  await inspect(page, "pushed");

  const after = everything(daemon);
  await button(page, "Undo this turn").click();
  await expect(page.locator(".turn > .undo")).toContainText("File changes undone");
  expect(everything(daemon)).toEqual(before);
  await expect(card(page, "README.md")).toContainText("File changes undone");
  await inspect(page, "undone");
  await button(page, "Redo").click();
  await expect(button(card(page, "README.md"), "Undo")).toBeVisible();
  expect(everything(daemon)).toEqual(after);
  await button(page, "Undo this turn").click();
  await expect(button(page, "Redo")).toBeVisible();
  expect(everything(daemon)).toEqual(before);

  await page.reload();
  await expect(page.locator(".turn > .undo")).toHaveText("File changes undone");
  await expect(page.getByRole("button", { name: /^Undo/ })).toHaveCount(0);
});

test("undo asks before it replaces later work, and that too can be taken back", async ({ page, daemon }) => {
  put(daemon, { "lists/food & drink.md": "bread\nmilk\n" });
  await useScript(daemon, ["file_edit", { path: "lists/food & drink.md", old: "milk", new: "tea" }], "Changed.");
  await open(page, daemon, "Tea, not milk");
  await allow(page, "milk");
  await expect(page.getByText("Changed.", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Edit lists/food" }).click();
  await expect(page.locator(".tool-card :is(del, ins)")).toHaveText(["milk", "tea"]);
  await inspect(page, "opened");
  await page.getByRole("link", { name: "lists/food & drink.md" }).click();
  await expect(page.getByRole("heading", { name: "food & drink.md" })).toBeVisible();
  await page.goBack();

  put(daemon, { "lists/food & drink.md": "bread\ntea\neggs\n" });
  await button(page, "Undo").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["lists/food & drink.md"]);
  await inspect(page, "conflict");
  await button(page, "Cancel").click();
  expect(read(daemon, "lists/food & drink.md")).toBe("bread\ntea\neggs\n");
  await button(page, "Undo").click();
  await button(page, "Replace them").click();
  await expect(card(page, "lists/food")).toContainText("File changes undone");
  expect(read(daemon, "lists/food & drink.md")).toBe("bread\nmilk\n");
  await inspect(page, "forced");
  await button(page, "Redo").click();
  await expect(button(page, "Undo")).toBeVisible();
  expect(read(daemon, "lists/food & drink.md")).toBe("bread\ntea\neggs\n");
});

test("a change that is no longer kept says so, and only a conversation with changes asks", async ({ page, daemon }) => {
  const asked = [];
  page.on("request", (request) => request.url().includes("/api/undo") && asked.push(request.url()));
  await daemon.api("PATCH", "/api/settings", { workspace: { history_mb: 1 } });
  const fill = ["shell_exec", { command: "head -c 700000 /dev/urandom > noise" }];
  await useScript(daemon, "Hello.", fill, "One.", fill, "Two.", fill, "Three.", fill, "Four.");
  await open(page, daemon, "Hello");
  await expect(page.getByText("Hello.")).toBeVisible();
  expect(asked).toEqual([]);
  for (const answer of ["One.", "Two.", "Three.", "Four."]) {
    await say(page, "Make noise");
    await allow(page, "noise");
    await expect(page.getByText(answer)).toBeVisible();
    await settled(page);
  }
  // The history is pruned once it has lain unused for five seconds.
  const [id, pause] = [page.url().split("/").at(-1), { intervals: [6000] }];
  await expect
    .poll(async () => (await daemon.api("GET", `/api/undo?session_id=${id}`)).items.length, pause)
    .toBeLessThan(4);
  await page.reload();
  await expect(card(page, "noise").first()).toContainText("Too old to undo");
  await expect(button(page.locator(".turn").nth(1), "Undo this turn")).toHaveCount(0);
  await expect(button(page.locator(".turn").last(), "Undo this turn")).toBeVisible();
});

test("a command's output shows while it runs, at its end, also after a reload", async ({ page, daemon }) => {
  const until = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;
  const command = String.raw`seq 40; printf '\033[32mgreen\033[0m\n10%%\r'; ${until("one")}; printf '90%%\r'; ${until("two")}`;
  await useScript(daemon, ["shell_exec", { command }], "Over.");
  await open(page, daemon, "Count");
  await allow(page, "seq 40");
  const output = page.locator(".output.live");
  await expect(output).toHaveText(/^1\n2\n.*\n40\ngreen\n10%$/s);
  put(daemon, { one: "" });
  await expect(output).toHaveText(/\n40\ngreen\n90%$/);
  await page.reload();
  await expect(output).toHaveText(/^1\n2\n.*\n40\ngreen\n90%$/s);
  const [box, text] = [await output.boundingBox(), await output.locator("span").boundingBox()];
  expect(text.y).toBeLessThan(box.y);
  expect(text.y + text.height).toBeLessThanOrEqual(box.y + box.height);
  await inspect(page, "live");
  put(daemon, { two: "" });
  await expect(page.getByText("Over.")).toBeVisible();
  await expect(page.locator(".output")).toHaveText([/\n40\ngreen\n90%$/]);
});

test.describe("in Chinese, in the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("a picture that Python saves shows in the chat until it is undone", async ({ page, daemon }) => {
    const icon = join(import.meta.dirname, "../public/icon-192.png");
    put(daemon, { "icon.dat": readFileSync(icon) });
    const code = `import shutil\n\n# Any picture will do.\nshutil.copy("icon.dat", "chart.png")\nprint("saved", 1)`;
    await useScript(daemon, ["python_run", { code }], "画好了。");
    await open(page, daemon, "画一张图");
    await expect(page.locator(".request dt")).toHaveText(["代码"]);
    await expect(page.locator(".request .hljs-keyword")).toHaveText(["import"]);
    await expect(button(page, "允许一次")).toBeEnabled();
    await inspect(page, "code");
    await allow(page, "shutil", "允许一次");
    await expect(page.getByRole("img", { name: "chart.png" })).toHaveJSProperty("naturalWidth", 192);
    await settled(page);
    await inspect(page, "picture");
    await button(page, "撤销更改").click();
    await expect(page.getByRole("img", { name: "chart.png" })).toHaveCount(0);
    expect(existsSync(pathIn(daemon, "chart.png"))).toBe(false);
    await inspect(page, "undone");
  });
});

for (const colorScheme of ["light", "dark"]) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme });

    test("the results of work are shown as what they are", async ({ page, daemon }) => {
      const recipe = (line) => `# Bread\n\nFlour, water and salt.\n${line}\n`;
      const tool = (name, input = {}) => daemon.api("POST", `/api/tools/${name}`, input);
      await daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" }, agent: { max_steps: 20 } });
      put(daemon, { "site/bread.md": recipe("Bake for an hour.") });
      put(daemon, { "temp/scrap.txt": "scrap" });
      for (const name of ["git_init", "git_add"]) await tool(name, { path: "site" });
      await tool("git_commit", { path: "site", message: "Start the recipes" });
      const { id } = (await tool("snapshot_create", { name: "Before the oven" })).data;
      put(daemon, {
        "site/bread.md": recipe("Bake for forty minutes, or until it sounds hollow when you knock on it."),
      });
      put(daemon, { "site/index.html": "<h1>Recipes</h1>" });
      const shown = [
        [["project_create", { name: "site" }], /siteNot served/],
        [["project_serve", { name: "site" }], /siteServing · Healthy/],
        [["file_grep", { pattern: "Bake" }], /site\/bread\.md:4Bake for forty/],
        [["file_glob", { pattern: "*.html" }], /site\/index\.html/],
        [["workspace_info", {}], /\d+ B of 2,048 MB usedfile limit100 MB/],
        [["workspace_describe", {}], /tempFiles: 1 · 5 B/],
        [["temp_clear", {}], /Files changed: \d+Undo/],
        [["snapshot_list", {}], /Before the oven/],
        [["snapshot_browse", { id, path: "site/bread.md" }], /Bake for an hour/],
        [["snapshot_diff", { id }], /site\/index\.htmlAdded.*temp\/scrap\.txtDeleted/],
        [["git_status", { path: "site" }], /main.*bread\.mdChanged.*index\.htmlUntracked/],
        [["git_diff", { path: "site", file: "bread.md" }], /salt\.Bake for an hour\.Bake for forty/],
        [["git_log", { path: "site" }], /Start the recipes[0-9a-f]{7} · /],
        [["git_branch", { path: "site" }], /currentmain/],
        [["shell_exec", { command: "echo warming up; sleep 60", background: true }], /warming upStarted .* stops by/],
        [["shell_list", {}], /sleep 60Started/],
      ];
      await useScript(daemon, ...shown.map(([call]) => call), "That is all.");
      await open(page, daemon, "Look around");
      await allow(page, "warming up");
      await expect(page.getByText("That is all.")).toBeVisible();
      await expect(page.locator('.tool-card[data-status="ok"]')).toHaveText(shown.map(([, text]) => text));
      const { height } = await page.locator(".transcript").boundingBox();
      await page.setViewportSize({ width: 360, height: Math.round(height) + 300 });
      await inspect(page, "results");
      const [running] = (await tool("shell_list")).data.items;
      expect(await tool("shell_stop", { id: running.id })).toMatchObject({ status: "ok" });
    });
  });
}
