import { expect } from "@playwright/test";
import { run, runFreely, storePicture, write } from "./memories";
import { converse, useScript } from "./model";
import { button, cable, inspect, say, settled, test } from "./rig";

const rows = (scope) => scope.locator("button.memory-row .memory-words");
const sheet = (page) => page.getByRole("dialog").last();
const stored = async (daemon, query = "") => (await daemon.api("GET", `/api/memory${query}`)).items;
const open = async (page, daemon, place = "") => {
  await page.goto(daemon.link);
  await page.getByRole("link", { name: "Hub" }).click();
  await page.goto(`${daemon.url}/#/hub/memory${place}`);
};

test("the owner adds, finds, edits and deletes a memory, which stays text", async ({ page, daemon }) => {
  await open(page, daemon);
  await expect(page.getByText("Nothing is remembered yet.")).toBeVisible();
  await inspect(page, "empty");

  const markup = "The gate code is <img src=x onerror=alert(1)> **1234**";
  await button(page, "Add").click();
  await expect(button(page, "Save")).toBeDisabled();
  await page.getByLabel("What to remember").fill("x".repeat(10_001));
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("1 to 10000 characters");
  await page.getByLabel("What to remember").fill(markup);
  await inspect(page, "add");
  await button(page, "Save").click();
  await expect(rows(page)).toHaveText([markup]);
  await expect(page.locator(".memory-row")).toContainText("Written by you");

  await write(daemon, "Bins go out on Tuesday", { at: "2026-03-02T23:30:00-10:00" });
  await expect(page.locator(".memory-row").first()).toContainText("2 Mar 2026");
  await page.getByRole("searchbox").fill("walrus");
  await expect(page.getByText("No memory matches.")).toBeVisible();
  await page.getByRole("searchbox").fill("bin?");
  await expect(rows(page)).toHaveText(["Bins go out on Tuesday"]);

  await rows(page).click();
  await button(page, "Edit or move").click();
  await page.getByLabel("What to remember").fill("Bins go out on Wednesday");
  await button(page, "Save").click();
  await expect(rows(page)).toHaveText(["Bins go out on Wednesday"]);

  await rows(page).click();
  await button(page, "Delete").click();
  await inspect(page, "delete");
  await button(sheet(page), "Cancel").click();
  expect(await stored(daemon)).toHaveLength(2);
  await button(page, "Delete").click();
  await button(page.getByRole("dialog", { name: /^Delete/ }), "Delete").click();
  await expect(page.getByText("No memory matches.")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await stored(daemon)).toMatchObject([{ text: markup }]);
});

test("a long list comes in pages, and a link opens any entry with its picture and its past", async ({
  page,
  daemon,
}) => {
  const first = await storePicture(daemon, "The poster");
  const { id } = await run(daemon, "memory_correct", { id: first.id, text: "The poster for the fair" });
  for (let n = 1; n <= 30; n++) await write(daemon, `Shelf ${n} is full`);
  await open(page, daemon, `/${id}`);
  await expect(page.getByRole("img", { name: "The remembered picture" })).toHaveJSProperty("naturalWidth", 192);
  await expect(page.locator(".earlier .memory-words")).toHaveText(["The poster"]);
  await expect(sheet(page)).toContainText("From a script");
  await inspect(page, "entry");

  await page.goto(`${daemon.url}/#/hub/memory/${first.id}`);
  await expect(sheet(page)).toContainText("A correction has taken its place");
  await page.goto(`${daemon.url}/#/hub/memory/gone`);
  await expect(sheet(page)).toContainText("This memory has been forgotten.");
  await button(page, "Close").click();
  await expect(page).toHaveURL(/#\/hub\/memory$/);

  await expect(rows(page)).toHaveCount(30);
  await button(page, "Show older").click();
  await expect(rows(page).last()).toHaveText("The poster for the fair");
  await expect(page.locator(".memory-thumbnail img")).toHaveAttribute("src", /^blob:/);
});

test("what was written after outside text waits, shows all of itself, and counts once accepted", async ({
  page,
  daemon,
}) => {
  await daemon.restartOnPhone();
  await runFreely(daemon);
  const old = await write(daemon, "Rent goes to the usual account", { note: "fact" });
  await useScript(
    daemon,
    ["sms_list", {}],
    ["memory_store", { text: "Pay\u200B the \u202Ebill\u{E0041}" }],
    ["memory_correct", { id: old.id, text: "Rent goes to a new account" }],
    "Noted.",
  );
  const chat = await converse(daemon, "Go through my texts");
  await page.goto(await daemon.linkTo(`chat/${chat}`));
  await expect(page.getByText("rides in no prompt until you accept it")).toHaveCount(2);
  await inspect(page, "chat");
  await page.getByRole("link", { name: "Hub" }).click();
  await page.getByRole("link", { name: "Memory Waiting for you: 2" }).click();

  const [correction, hidden] = [page.locator(".waits").first(), page.locator(".waits").last()];
  await expect(hidden.locator(".memory-words")).toHaveText("Pay⟦U+200B⟧ the ⟦U+202E⟧bill⟦U+E0041⟧");
  await expect(hidden).toContainText("after reading text messages");
  await expect(correction.locator(".replaced")).toHaveText("It would replaceRent goes to the usual account");
  await expect(correction).toContainText("under “Facts”");
  await expect(rows(page)).toHaveText(["Rent goes to the usual account"]);
  await expect(button(correction, "Accept")).toBeEnabled();
  await inspect(page, "waiting");

  await button(hidden, "Delete").click();
  await button(page.getByRole("dialog", { name: /^Delete/ }), "Delete").click();
  await expect(page.locator(".waits")).toHaveCount(1);
  await page.getByRole("link", { name: "Open its conversation" }).click();
  await expect(page.getByText("This memory has been forgotten.")).toBeVisible();
  await page.getByRole("link", { name: "Review it" }).click();
  await button(sheet(page), "Accept").click();
  await expect(sheet(page)).toContainText("after reading text messages, and you accepted it");
  const [accepted, ...others] = await stored(daemon);
  expect([accepted.text, accepted.waiting, others]).toEqual(["Rent goes to a new account", undefined, []]);

  await sheet(page).getByRole("link", { name: "Open its conversation" }).click();
  await expect(page.getByRole("link", { name: "Open in Memory" })).toBeVisible();
  await expect(page.getByText("rides in no prompt")).toHaveCount(0);
});

test("the profile's lines are added and moved, and say whether they ride in the prompt", async ({ page, daemon }) => {
  for (let n = 1; n <= 8; n++) await write(daemon, `Week ${n}: ${"dug the garden, ".repeat(15)}`, { note: "journal" });
  await open(page, daemon);
  await page.getByRole("radio", { name: "Profile" }).check();
  const [user, facts, journal] = ["About you", "Facts", "Journal"].map((name) => page.getByRole("region", { name }));
  await expect(journal.locator(".badge").first()).toHaveText("In the prompt");
  await expect(journal.locator(".badge").last()).toHaveText("Found by recall");
  const { in_prompt } = await daemon.api("GET", "/api/memory/summary");
  await expect(journal.getByText("In the prompt")).toHaveCount(in_prompt.length);

  await button(page, "Add a line to “About you”").click();
  await page.getByLabel("What to remember").fill("The car is blue");
  await button(page, "Save").click();
  await expect(user).toContainText("The car is blueIn the prompt");
  await inspect(page, "profile");

  async function move(from, to) {
    await rows(from).click();
    await button(page, "Edit or move").click();
    await sheet(page).getByRole("radio", { name: to }).check();
    await button(page, "Save").click();
    await expect(from).toContainText("No lines yet.");
  }
  await move(user, "Facts");
  await move(facts, "Memories");
  const [moved] = await stored(daemon);
  expect([moved.text, moved.note]).toEqual(["The car is blue", undefined]);
});

test("today's log follows what is done, and its lines are accepted and deleted", async ({ page, daemon }) => {
  await runFreely(daemon);
  await open(page, daemon, "?part=today");
  await expect(page.getByText("Nothing has been done yet today.")).toBeVisible();
  const chat = await converse(daemon, "Read my texts", "Save a note: be home on Friday");
  const note = page.locator(".deeds > li", { hasText: "notes.md" });
  await expect(note).toContainText("Done after reading text messages");
  await expect(note.getByRole("link")).toHaveAttribute("href", `#/chat/${chat}`);
  await expect(button(note, "Accept")).toBeEnabled();
  await inspect(page, "today");

  const logged = async () =>
    (await daemon.api("GET", "/api/memory/log")).items.filter(({ tool }) => tool === "file_write");
  await button(note, "Accept").click();
  await expect(note).not.toContainText("Done after reading");
  expect((await logged()).map(({ waiting }) => waiting)).toEqual([undefined]);
  await button(note, "Delete").click();
  await button(page.getByRole("dialog", { name: /^Delete/ }), "Delete").click();
  await expect(note).toHaveCount(0);
  expect(await logged()).toEqual([]);
});

test("a chat stores and recalls, and shows what rode with a message", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await say(page, "Remember that I take my tea black");
  await expect(page.getByText("I will remember that.")).toBeVisible();
  const { id } = await write(daemon, "The tea caddy is on the top shelf");

  const asked = [];
  page.on("request", (request) => /RecalledList|api\/memory\//.test(request.url()) && asked.push(request.url()));
  await page.getByRole("link", { name: "New conversation" }).click();
  await say(page, "What do you remember about tea?");
  await expect(page.locator(".tool-card .memory-line")).toHaveCount(2);
  await settled(page);
  const recalled = page.locator(".recalled");
  await expect(recalled).toHaveText("2 memories");
  expect(asked).toEqual([]);

  await page.reload();
  await recalled.getByText("2 memories").click();
  await expect(recalled.getByRole("link", { name: "I take my tea black" })).toContainText("From a chat");
  await daemon.api("DELETE", `/api/memory/${id}`);
  await expect(recalled).toContainText("This memory has been forgotten.");
  await inspect(page, "recalled");
  await recalled.getByRole("link").click();
  await expect(sheet(page)).toContainText("I take my tea black");
});

test("with the daemon out of reach, what was typed is kept and the list catches up", async ({ page, daemon }) => {
  const wire = await cable(daemon);
  await page.goto(`${wire.link}/hub/memory`);
  await button(page, "Add").click();
  await page.getByLabel("What to remember").fill("The spare key is with Mum");
  wire.cut();
  await button(page, "Save").click();
  await expect(sheet(page).getByRole("alert")).toContainText("Joey is not answering");
  await write(daemon, "Written meanwhile");
  wire.mend();
  await expect(rows(page)).toHaveText(["Written meanwhile"]);
  await button(page, "Save").click();
  await expect(rows(page)).toHaveText(["The spare key is with Mum", "Written meanwhile"]);
});

test.describe("chinese", () => {
  test.use({ locale: "zh-CN" });

  test("a chat stores, recalls and sums up, and asks before it forgets", async ({ page, daemon }) => {
    await page.goto(daemon.link);
    await say(page, "记住：我喝茶不加糖");
    await expect(page.getByText("我记住了。")).toBeVisible();
    await inspect(page, "stored");
    await say(page, "关于喝茶，你记得什么？");
    await expect(page.locator(".memory-line .memory-words")).toHaveText(["我喝茶不加糖"]);

    const [{ id }] = await stored(daemon);
    await daemon.restartOnPhone();
    await useScript(daemon, ["memory_summary", {}], ["memory_forget", { id }], "已删除。");
    await page.getByRole("link", { name: "新对话" }).click();
    await say(page, "忘掉吧");
    await expect(page.locator(".readings > div")).toHaveText(["记忆1", "等你确认0", "今日记录0"]);
    await expect(page.locator(".request .facts")).toContainText("记忆我喝茶不加糖");
    await expect(button(page, "允许一次")).toBeEnabled();
    await inspect(page, "forget");
    await button(page, "允许一次").click();
    await expect.poll(() => stored(daemon)).toEqual([]);
  });
});
