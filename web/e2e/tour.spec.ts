import { expect } from "@playwright/test";
import { at, enter, put, repository } from "./files";
import { furnish } from "./memories";
import { button, desktop, inspect, say, settled, test } from "./rig";

async function tourWorkspace(page, daemon) {
  put(daemon, {
    "notes/week.txt": "Monday: Dentist\n",
    "fizzbuzz.py":
      '# Counts to 15.\nfor n in range(1, 16):\n    print("Fizz" * (n % 3 == 0) + "Buzz" * (n % 5 == 0) or n)\n',
    "Plan for the garden, with everything that is still to be bought.md":
      "# Garden\n\nWhat to do **this spring**.\n\n- [x] Dig\n- [ ] Sow\n\n```sh\npython water.py\n```\n",
    "spending.csv": 'Date,What,Amount\n2026-03-01,"Bread, milk",4.20\n2026-03-02,Plumber,120.00\n',
  });
  const { id } = await daemon.api("POST", "/api/snapshots", { name: "Before the garden" });
  put(daemon, { "notes/week.txt": "Monday: Dentist\nFriday: Plumber\n" });
  repository(daemon, "garden");
  await enter(page, daemon);
  await expect(page.locator(".quota")).toBeVisible();
  await inspect(page, "files");
  await page.getByRole("checkbox", { name: "fizzbuzz.py" }).check();
  await inspect(page, "selected");
  await page.getByRole("link", { name: "Plan for the garden" }).click();
  await expect(page.locator(".document .code")).toBeVisible();
  await inspect(page, "document");

  const landmarks = {
    table: [at("spending.csv"), "td"],
    code: [at("fizzbuzz.py"), ".hljs-keyword"],
    editor: [`${at("fizzbuzz.py")}&edit`, ".editor"],
    snapshots: ["/snapshots", ".group a"],
    snapshot: [`/snapshots/${id}`, ".change"],
    repositories: ["/git", ".group a"],
    repository: [`/git${at("garden")}`, ".commits li"],
  };
  for (const [name, [place, landmark]] of Object.entries(landmarks)) {
    await page.goto(`${daemon.url}/#/workspace${place}`);
    await expect(page.locator(landmark).first()).toBeVisible();
    await inspect(page, name);
  }
  await page.getByRole("button", { name: "water.py" }).click();
  await expect(page.locator(".diff")).toBeVisible();
  await inspect(page, "diff");
}

async function tourKnowing(page, daemon) {
  const { corrected, chat } = await furnish(daemon);
  await page.goto(`${daemon.link}/chat/${chat}`);
  await page.locator(".recalled > summary").click();
  await expect(page.locator(".recalled .memory-line").first()).toBeVisible();
  await inspect(page, "recall");

  const landmarks = {
    hub: ["", ".first-waits"],
    memories: ["/memory", ".waits .primary:enabled"],
    profile: ["/memory?part=profile", ".badge.safe"],
    today: ["/memory?part=today", ".accepting .button:enabled"],
    entry: [`/memory/${corrected.id}`, ".earlier"],
    knowledge: ["/knowledge", ".screen h1"],
    skills: ["/skills", ".screen h1"],
    backup: ["/backup", ".screen h1"],
  };
  for (const [name, [place, landmark]] of Object.entries(landmarks)) {
    await page.goto(`${daemon.url}/#/hub${place}`);
    await expect(page.locator(landmark).first()).toBeVisible();
    await inspect(page, name);
  }
}

for (const [size, options] of Object.entries({ phone: {}, desktop })) {
  for (const colorScheme of ["light", "dark"]) {
    test.describe(`${size} ${colorScheme}`, () => {
      test.use({ ...options, colorScheme });

      test("every screen", async ({ page, daemon }) => {
        await page.goto(daemon.link);
        await expect(page.getByText("Mock mode")).toBeVisible();
        await inspect(page, "welcome");

        await page.getByRole("button", { name: "Check my battery" }).click();
        await expect(page.getByText("Your battery is at 76% and discharging.")).toBeVisible();
        await expect(page.locator(".battery")).toContainText("29.4 °C");
        await expect(page.getByText(/Tokens: [\d,]+ in, \d+ out · estimated/)).toBeVisible();
        await inspect(page, "battery");

        await say(page, "Text 202-555-0100 I'm on my way");
        await expect(button(page, "Always allow")).toBeEnabled();
        await inspect(page, "card");
        await button(page, "Always allow").click();
        await expect(page.getByText("I handed your text to Android")).toBeVisible();
        if (size === "desktop") await expect(page.locator("textarea")).toBeFocused();

        await say(page, "Read missing.txt");
        await expect(page.locator('.tool-card[data-status="failed"]')).toContainText("There is no");
        await settled(page);
        await page.getByRole("button", { name: "Read missing.txt" }).click();
        await inspect(page, "failure");

        await say(page, "What can you do?");
        await expect(page.locator(".code")).toContainText("--port 8787");
        await settled(page);
        await inspect(page, "markdown");

        await page.getByRole("link", { name: "Hub" }).click();
        await expect(page.locator(".figures").first()).toContainText("failed: 1");
        await inspect(page, "hub");

        await page.getByRole("link", { name: "Settings" }).click();
        await expect(page.getByRole("link", { name: "Audit log" })).toBeVisible();
        await inspect(page, "settings");
        const landmarks = {
          model: "OpenRouter",
          mode: "Chat only",
          tools: "Camera and microphone",
          grants: "only 2025550100",
          power: "Battery saver",
          devices: "This browser",
          audit: "you allowed it for good",
          appearance: "简体中文",
        };
        for (const [part, text] of Object.entries(landmarks)) {
          await page.goto(`${daemon.url}/#/settings/${part}`);
          await expect(page.getByText(text).first()).toBeVisible();
          await inspect(page, part);
        }
      });

      test("every screen of the workspace", ({ page, daemon }) => tourWorkspace(page, daemon));
      test("every screen of what Joey knows", ({ page, daemon }) => tourKnowing(page, daemon));
    });
  }
}

test.describe("chinese", () => {
  test.use({ locale: "zh-CN" });

  test("every screen of the workspace", ({ page, daemon }) => tourWorkspace(page, daemon));
  test("every screen of what Joey knows", ({ page, daemon }) => tourKnowing(page, daemon));

  test("the page follows the browser's language until the owner picks one", async ({ page, daemon }) => {
    await page.goto(daemon.link);
    await page.getByRole("button", { name: "查看电量" }).click();
    await expect(page.getByText("电量为 76%")).toBeVisible();
    await say(page, "给房东发短信：我在路上");
    await expect(page.locator(".request .facts > div")).toHaveText([
      "联系人房东",
      "收件人+12025550188",
      "内容我在路上",
    ]);
    await expect(button(page, "允许一次")).toBeEnabled();
    await inspect(page, "card");
    await button(page, "允许一次").click();
    await expect.poll(() => daemon.sent()).toMatchObject([{ target: "+12025550188", text: "我在路上" }]);
    await expect(page.locator(".tool-card").last()).toContainText("发送短信 房东 (+12025550188)");
    await expect(page.locator(".tool-card").last()).toContainText("不会反馈是否送达");

    await page.goto(`${daemon.url}/#/settings/appearance`);
    await page.getByRole("radio", { name: "深色" }).check();
    await page.getByRole("radio", { name: "English" }).check();
    await page.reload();
    await expect(page.getByRole("heading", { name: "Appearance" })).toBeVisible();
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(19, 23, 21)");
  });
});
