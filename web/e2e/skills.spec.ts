import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { GIT_TOKEN, gitServer } from "./git";
import { useScript } from "./model";
import { button, cable, desktop, inspect, say, settled, test } from "./rig";

const text = (name, description, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n# Steps\n\n1. Ask for the **total**.\n2. Run \`split.py\`.\n\n<!-- a remark -->\n`;

function put(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

const bills = {
  "split-bill/SKILL.md": text("split-bill", "Splits a bill among friends, with the tip.", "allowed-tools: Bash\n"),
  "split-bill/split.py": "import sys\n\n# per\u202Eson\nprint(float(sys.argv[1]) / int(sys.argv[2]))\n",
  "split-bill/logo.png": "\0",
};
const others = {
  "water-plants/SKILL.md": text("water-plants", "Says which plants need water today, from the weather and the log."),
  "old-notes/SKILL.md": "# Notes with no front matter",
};

const link = (page, name) => page.getByRole("link", { name });
const open = async (page, daemon) => page.goto(await daemon.linkTo("hub/skills"));
const listed = async (daemon) => (await daemon.api("GET", "/api/skills")).items;

test("a skill is written, read, edited, found, switched off and deleted", async ({ page, daemon }) => {
  await open(page, daemon);
  await expect(page.locator(".empty")).toContainText("A skill teaches Joey");
  await inspect(page, "empty");
  put(join(daemon.home, "skills"), others);
  await link(page, "Write a skill").click();
  await page.getByLabel("Name").fill("Water plants");
  await page.getByLabel("When to use it").fill("On Fridays: the café's report");
  await page.getByLabel("What to do").fill("Be **brief**.");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Another skill has the name");
  await inspect(page, "new");
  await page.getByLabel("Name").fill("Weekly report");
  await button(page, "Save").click();
  await expect(page.locator(".markdown")).toHaveText("Be brief.");
  await inspect(page, "skill");

  await link(page, "Edit").click();
  await page.getByLabel("SKILL.md").fill("no front matter");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("does not start with front matter");
  await inspect(page, "editor");
  await page.getByLabel("SKILL.md").fill(text("friday", "The café's report"));
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "friday" })).toBeVisible();
  await page.getByLabel("As written").check();
  await expect(page.locator("pre")).toContainText("name: friday");

  await link(page, "Back").click();
  await expect(page.locator(".skill-row")).toHaveText([/friday/, /old-notes.*front matter.*Broken/, /water-plants/]);
  await page.getByRole("checkbox", { name: "friday" }).click();
  await expect.poll(async () => (await listed(daemon))[0].on).toBe(false);
  await inspect(page, "list");
  await page.getByRole("searchbox").fill("CAFE rep");
  await expect(page.locator(".skill-row")).toHaveText([/friday/]);
  await link(page, "friday").click();
  await button(page, "Delete").click();
  await page.locator("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.locator(".skill-row")).toHaveCount(2);
  expect(existsSync(join(daemon.home, "skills/weekly-report"))).toBe(false);
});

for (const [look, options] of Object.entries({ light: {}, dark: { colorScheme: "dark" }, desktop })) {
  test.describe(look, () => {
    test.use(options);
    test("a ZIP is shown whole, and only what is ticked is installed", async ({ page, daemon }) => {
      const folder = put(join(daemon.home, "packed"), { ...bills, ...others });
      execFileSync("python3", ["-m", "zipfile", "-c", `${folder}.zip`, folder]);
      await open(page, daemon);
      await link(page, "Install skills").click();
      await page.locator('[type="file"]').setInputFiles(join(folder, "split-bill/logo.png"));
      await expect(page.getByRole("alert")).toContainText("cannot be read as a ZIP");
      await inspect(page, "choose");
      await page.locator('[type="file"]').setInputFiles(`${folder}.zip`);
      await expect(button(page, "Install 0")).toBeDisabled();
      await expect(page.getByRole("checkbox", { name: "old-notes" })).toBeDisabled();
      await inspect(page, "found");
      await page.getByRole("checkbox", { name: "split-bill" }).check();
      await expect(page.locator("pre")).toHaveText([/<!-- a remark -->/, /per⟦U\+202E⟧son/]);
      await expect(page.locator(".callout")).toHaveText([/spelt out below: 1/, /allowed-tools.*grants nothing/]);
      await expect(page.locator(".skill-files")).toContainText(/logo\.png.*not text/);
      await inspect(page, "preview");
      expect(await listed(daemon)).toEqual([]);
      await button(page, "Install 1").click();
      await expect(page.locator(".skill-row")).toHaveText([/split-bill/]);
      expect(readFileSync(join(daemon.home, "skills/split-bill/split.py"), "utf8")).toBe(bills["split-bill/split.py"]);
      await link(page, "split-bill").click();
      await expect(page.getByText("Installed from packed.zip")).toBeVisible();
      await inspect(page, "installed");
    });
  });
}

test("a skill comes from git, and replaces the one of its name", async ({ page, daemon }) => {
  const server = await gitServer(put(join(daemon.home, "host"), { "README.md": "" }));
  const inWork = [
    "--work-tree",
    put(join(daemon.home, "work"), bills),
    "-c",
    "user.name=Owner",
    "-c",
    "user.email=o@example.com",
  ];
  server.git(...inWork, "add", "-A");
  server.git(...inWork, "commit", "-qm", "Add");
  put(join(daemon.home, "skills"), { "split-bill/SKILL.md": text("split-bill", "The old one") });
  await daemon.api("PATCH", "/api/settings", { network: { allow_private: [server.host] } });
  await open(page, daemon);
  await link(page, "Install skills").click();
  await page.getByLabel("The address").fill(server.url);
  await button(page, "Look for skills").click();
  await expect(page.getByRole("alert")).toContainText("wants a token");
  await daemon.api("PUT", `/api/git/tokens/${server.host}`, { token: GIT_TOKEN });
  await button(page, "Look for skills").click();
  await expect(page.getByText("Replaces the one that you have")).toBeVisible();
  await button(page, "Install 1").click();
  await expect(page.locator(".skill-row")).toHaveText([/among friends/]);
});

test("a script saved after outside text waits until the owner has read it", async ({ page, daemon }) => {
  await daemon.restartOnPhone();
  const code = "import sys\nprint(float(sys.argv[1]) * 0.15)\n";
  await useScript(
    daemon,
    ["python_run", { code: "print(1)" }],
    ["skill_save", { name: "tip", description: "Works out a tip of 15%.", code }],
    ["skill_run", { name: "tip", args: ["40"] }],
    ["skill_list", {}],
    "Saved.",
  );
  await page.goto(daemon.link);
  await say(page, "Save that");
  for (const shown of ["print(1)", "Works out a tip", "you have not accepted it"]) {
    await expect(page.locator(".request")).toContainText(shown);
    await inspect(page, `card ${shown}`);
    await button(page, "Allow once").click();
  }
  await expect(page.locator('.tool-card[data-status="ok"]')).toHaveText([
    /1/,
    /until you accept it/,
    /6\.0/,
    /tip.*To review/,
  ]);
  await settled(page);
  await inspect(page, "chat");
  await link(page, "Open in Skills").click();
  await expect(page.locator("pre").last()).toHaveText(code);
  await inspect(page, "waiting");

  put(join(daemon.home, "skills"), { "tip/script.py": "print('changed')" });
  await button(page, "Accept and switch on").click();
  await expect(page.getByRole("alert")).toContainText("has changed since it was shown");
  await expect(page.locator("pre").last()).toHaveText("print('changed')");
  await button(page, "Accept and switch on").click();
  await expect(page.getByLabel("Joey may use it")).toBeChecked();
  expect((await listed(daemon))[0].waiting).toBeUndefined();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });
  test("the screen says when Joey is not answering, and comes back", async ({ page, daemon }) => {
    put(join(daemon.home, "skills"), { ...bills, ...others });
    const line = await cable(daemon);
    await page.goto(`${line.link}/hub/skills`);
    await expect(page.locator(".skill-row")).toHaveText([/开头不对.*无法使用/, /split-bill/, /water-plants/]);
    await inspect(page, "list");
    line.cut();
    await link(page, "split-bill").click();
    await expect(page.locator(".screen").getByRole("alert")).toContainText("Termux");
    await inspect(page, "offline");
    line.mend();
    await expect(page.getByText("手动复制到技能文件夹")).toBeVisible({ timeout: 20_000 });
    await inspect(page, "skill");
  });
});
