import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { calls, useModel } from "./model";
import { neglected } from "./phone";
import { button, desktop, inspect, say, settled, test } from "./rig";

/** Has the model call these tools, one step each, on the simulated phone. Returns their cards. */
async function run(page, daemon, ...steps) {
  await daemon.restartOnPhone();
  const left = [...steps];
  await useModel(daemon, () => [left.length > 0 ? calls(left.shift()) : { content: "Done." }]);
  await daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" } });
  await page.goto(daemon.link);
  await say(page, "Show me");
  await expect(page.locator('.tool-card[data-status="ok"]')).toHaveCount(steps.length);
  await settled(page);
  return page.locator(".tool-card").all();
}

/** Inspects a transcript that is taller than the phone, all at once. */
async function inspectWhole(page, name) {
  const height = 300 + (await page.locator(".transcript").boundingBox()).height;
  await page.setViewportSize({ width: page.viewportSize().width, height: Math.round(height) });
  await inspect(page, name);
}

// The photo is first: once other people's words have been read, taking one asks.
const everything = [
  ["camera_take_photo", {}],
  ["sms_list", {}],
  ["notify_list", {}],
  ["contacts_list", {}],
  ["call_list", {}],
  ["calendar_list_events", {}],
  ["location_get", {}],
  ["sensor_read", { sensors: ["light", "accel", "step"] }],
  ["android_snapshot", {}],
  ["android_device_info", {}],
  ["wifi_scan", {}],
  ["sensor_list", {}],
  ["torch_set", { on: true }],
  ["doctor_check", {}],
];

test("each result is shown as what it is, with nothing loaded from elsewhere", async ({ page, daemon }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  daemon.phone.change({ BatteryExempt: [] });
  const [photo, texts, notes, contacts, log, calendar, place, sensors, snapshot, device, wifi, names, torch, doctor] =
    await run(page, daemon, ...everything);

  await expect(texts.locator("li").last()).toContainText("Your bank's verification code is code hidden. It expires");
  await expect(notes.locator("li").last()).toContainText("Your sign-in code is code hidden");
  await expect(contacts.locator("li", { hasText: "Dentist" })).toContainText("+12025550142");
  await expect(log.locator("li").first()).toContainText(/Plumber \(day\).*Missed · \+12025550161/);
  await expect(calendar.locator("li", { hasText: "Check-up" })).toContainText(
    /10:30\s*–\s*11:00.*Dentist, first floor/,
  );
  await expect(calendar.locator("li", { hasText: "Public holiday" })).toContainText("All day");
  await expect(place).toContainText(/51\.47685° N0\.00050° WWithin 18 m12 secs? old/);
  await expect(place.getByRole("link")).toHaveAttribute("href", /mlat=51\.476852&mlon=-0\.000499/);
  await expect(photo.locator("img")).toHaveJSProperty("naturalWidth", 320);
  await expect(sensors.locator(".sensor")).toHaveText([
    "x 0.12y 4.786z 8.554m/s²",
    "6,482steps since the phone started",
    "312.5lx",
  ]);
  await expect(snapshot).toContainText(/76%.*GB free of.*Connected · -52 dBm.*alarm86%/);
  await expect(device).toContainText(/memory[\d.]+ GB/);
  await expect(wifi.locator("li").first()).toContainText(/signal: -\d+ dBm/);
  await expect(names.locator("li")).toHaveCount(6);
  await button(names, "Show all 9").click();
  await expect(names.locator("li")).toHaveCount(9);
  await expect(torch).toContainText("does not report the outcome");
  await expect(doctor.getByRole("listitem", { name: "Battery exemption" })).toContainText("Restricted");
  await inspectWhole(page, "results");

  await place.getByRole("button").click();
  await place.getByText("Raw form").click();
  await expect(place.locator("pre")).toContainText('"accuracy_m": 18');
  expect([...origins]).toEqual([daemon.url]);

  await page.getByRole("link", { name: "Hub" }).click();
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("link", { name: "Privacy" }).click();
  await expect(page.getByRole("heading", { name: /^Sent to 127\.0\.0\.1:\d+$/ })).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Call log" })).toContainText("1 conversation");
  await inspect(page, "privacy");
  await page.getByRole("link", { name: "Text messages to" }).click();
  await expect(page.locator(".prompt")).toHaveText("Show me");
});

test("the privacy log pages back", async ({ page, daemon }) => {
  await daemon.restartOnPhone();
  await useModel(daemon, (messages) => [
    messages.at(-1).role === "user" ? calls(["location_get", {}]) : { content: "Here." },
  ]);
  await daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" } });
  for (let i = 0; i < 32; i++) await daemon.api("POST", "/api/chat", { message: `place ${i}` });
  await page.goto(`${daemon.link}/hub/privacy`);
  await expect(page.getByText("32 conversations")).toBeVisible();
  await button(page, "Show older").click();
  await expect(page.locator("a.row .one-line")).toHaveText(Array.from({ length: 32 }, (_, i) => `place ${31 - i}`));
});

test.describe("in Chinese, in the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("results and the privacy log are translated", async ({ page, daemon }) => {
    daemon.phone.change({ ...neglected, Withheld: [] });
    const [, texts, , , , , place] = await run(page, daemon, ...everything);
    await expect(texts).toContainText("验证码已隐藏");
    await expect(place).toContainText("北纬 51.47685°");
    await expect(page.locator(".readings dt, .outcome").filter({ hasNotText: /\p{sc=Han}|Wi-Fi/u })).toHaveText([]);
    await inspectWhole(page, "results");
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(`${daemon.url}/#/hub/privacy`);
    await expect(page.getByRole("link", { name: "通话记录，发送给" })).toBeVisible();
    await inspect(page, "privacy");
  });
});

test.describe("on a desktop", () => {
  test.use(desktop);

  test("an old fix warns, a recording loads on demand, and a photo's file may change or go", async ({
    page,
    daemon,
  }) => {
    const fetched = [];
    page.on("request", (request) => fetched.push(...new URL(request.url()).searchParams.getAll("path")));
    daemon.phone.change({ LastFix: 3 * 3600e9 });
    daemon.phone.loseSignal();
    const [place, photo, recording] = await run(
      page,
      daemon,
      ["location_get", {}],
      ["camera_take_photo", {}],
      ["microphone_record", { seconds: 1 }],
    );
    await expect(place).toContainText("where the phone last was");
    const address = await photo.locator("img").getAttribute("src");
    const opens = (src) =>
      Object.assign(new Image(), { src })
        .decode()
        .then(
          () => true,
          () => false,
        );
    expect(await page.evaluate(opens, `${address}#first`)).toBe(true);
    await inspectWhole(page, "results");
    expect(fetched).toHaveLength(1);
    await button(recording, "Play").click();
    await expect(recording.getByRole("link", { name: "Download" })).toHaveAttribute("href", /^blob:/);
    expect(fetched[1]).toMatch(/^recordings\/.*\.m4a$/);

    const file = join(daemon.home, "workspace", fetched[0]);
    writeFileSync(file, '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(1)</script></svg>');
    await page.getByRole("link", { name: "Hub" }).click();
    await expect(photo).toHaveCount(0);
    await expect.poll(() => page.evaluate(opens, `${address}#again`)).toBe(false);
    await page.goBack();
    await expect(photo).toContainText("This browser cannot open the file.");
    rmSync(file);
    await page.reload();
    await expect(photo).toContainText("is no longer in the workspace.");
  });
});
