import { expect } from "@playwright/test";
import { calls, converse, useModel } from "./model";
import { button, cable, inspect, say, settled, test } from "./rig";

const text = "Text 202-555-0100 I'm on my way";

test("a page that loses its connection comes back to the waiting card and gets the answer once", async ({
  page,
  daemon,
}) => {
  const link = await cable(daemon);
  await page.goto(link.link);
  await say(page, text);
  await expect(button(page, "Allow once")).toBeVisible();
  link.cut();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await inspect(page, "offline");
  link.mend();
  await expect(page.getByText("Reconnecting")).toBeHidden();
  await page.reload();
  await button(page, "Allow once").click();
  await settled(page);
  await expect(page.locator(".markdown")).toHaveText(["I handed your text to Android to send to 2025550100."]);
  expect(daemon.sent()).toHaveLength(1);
});

test("after a kill the page says what was interrupted, and keeps the draft that it could not send", async ({
  page,
  daemon,
}) => {
  await page.goto(daemon.link);
  await say(page, text);
  await expect(button(page, "Allow once")).toBeVisible();
  await daemon.kill();
  await page.locator("textarea").fill("check my battery");
  await button(page, "Send").click();
  await expect(page.getByRole("alert")).toContainText("Joey is not answering");
  await daemon.start();
  await expect(page.getByText("Joey was shut down in the middle of this turn")).toBeVisible();
  await expect(page.locator(".tool-card")).toContainText("Not run");
  await expect(page.locator(".request")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await inspect(page, "interrupted");
  await page.reload();
  await button(page, "Send").click();
  await expect(page.getByText("Your battery is at")).toBeVisible();
  expect(daemon.sent()).toEqual([]);
});

test("a message sent during a turn is queued, and runs once the turn is stopped", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await say(page, "Run sleep 600");
  await button(page, "Allow once").click();
  await say(page, "check my battery");
  await say(page, "Read missing.txt");
  await button(page, "Take back").last().click();
  await expect(page.getByText("taken back before its turn")).toBeVisible();
  await expect(page.locator(".queued .prompt")).toHaveText(["check my battery"]);
  await inspect(page, "queued");
  await page.waitForTimeout(700); // A tap sooner than this counts as the second half of a double tap.
  await button(page, "Stop").click();
  await expect(page.getByText("This turn was stopped.")).toBeVisible();
  await expect(page.getByText("Your battery is at")).toBeVisible();
  await settled(page);
  await expect(page.locator(".tool-card")).toHaveCount(2);
});

test("reading texts marks the conversation, and the next card says so", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await say(page, "Read my texts");
  await expect(page.locator(".request")).toContainText("goes to your model's provider");
  await button(page, "Allow once").click();
  await expect(page.locator(".result-list li").first()).toContainText("Can you bring bread?");
  await settled(page);
  await inspect(page, "texts");
  await say(page, text);
  await expect(page.locator(".request")).toContainText("This conversation has read text messages");
  await expect(button(page, "Deny")).toBeEnabled();
  await inspect(page, "marked");
  await button(page, "Deny").click();
  await expect(page.getByText("I did not do it")).toBeVisible();
  expect(daemon.sent()).toEqual([]);
});

test("an unanswered card counts down and goes", async ({ page, daemon }) => {
  await daemon.api("PATCH", "/api/settings", { server: { approval_timeout: 4 } });
  await page.goto(daemon.link);
  await say(page, text);
  await expect(page.getByRole("timer")).toHaveText(/0:0[0-4]/);
  await expect(page.locator(".tool-card")).toContainText("Nobody answered the card in time");
  await expect(page.locator(".request")).toHaveCount(0);
  expect(daemon.sent()).toEqual([]);
});

test("the owner answers a question, and finds the conversation in the list", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await say(page, "Ask me something");
  await expect(button(page, "Sunday")).toBeVisible();
  await inspect(page, "question");
  await button(page, "Sunday").click();
  await expect(page.getByText("You said: Sunday")).toBeVisible();
  await say(page, "Ask me something");
  await page.getByPlaceholder("Type your answer").fill("Monday");
  await button(page, "Send").click();
  await expect(page.getByText("You said: Monday")).toBeVisible();
  await expect(page.getByText("You said: Sunday")).toBeVisible();
  await page.getByRole("link", { name: "New conversation" }).click();
  await button(page, "Conversations").click();
  await inspect(page, "list");
  await page.getByRole("link", { name: "Ask me something" }).click();
  await expect(page.getByText("You said: Sunday")).toBeVisible();
});

test("a script's card is announced on any screen, with hidden characters spelt out", async ({ page, daemon }) => {
  await page.goto(daemon.link);
  await page.getByRole("link", { name: "Hub" }).click();
  const result = daemon.api("POST", "/api/tools/sms_send", { to: "+1 202 555 0100", text: "<b>pay</b> \u202E001" });
  await page.getByRole("button", { name: "Waiting for you: 1" }).click();
  await expect(page.locator(".request")).toContainText("<b>pay</b> ⟦U+202E⟧001");
  await expect(button(page, "Deny")).toBeEnabled();
  await inspect(page, "elsewhere");
  await button(page, "Deny").click();
  expect(await result).toMatchObject({ status: "denied" });
});

test.describe("with a model server", () => {
  // A request that a service worker sees cannot be intercepted reliably.
  test.use({ flags: [], serviceWorkers: "block" });

  test("an answer that streams on through a dropped connection and a reload is shown once, whole", async ({
    page,
    daemon,
  }) => {
    let release = () => {};
    const next = () =>
      new Promise((resolve) => {
        release = resolve;
      });
    await useModel(daemon, async function* () {
      for (const content of ["one ", "two ", "three "]) {
        const released = next();
        yield { content };
        await released;
      }
      yield { content: "four" };
    });
    const link = await cable(daemon);
    await page.goto(link.link);
    await say(page, "count");
    const answer = page.locator(".markdown");
    await expect(answer).toHaveText(["one"]);
    link.cut();
    release();
    await expect(page.getByText("Reconnecting")).toBeVisible();
    link.mend();
    await expect(answer).toHaveText(["one two"]);
    release();
    await page.reload();
    await expect(answer).toHaveText(["one two three"]);
    release();
    await expect(page.getByText("Tokens: 1,234 in, 56 out", { exact: true })).toBeVisible();
    await expect(answer).toHaveText(["one two three four"]);
  });

  test("markup in a message or an answer stays text and loads nothing", async ({ page, daemon }) => {
    const markup = '<img src="/x" onerror="document.title=1"><script>document.title=1</script>';
    const content = `${markup}\n\n![cat](http://127.0.0.1:1/cat.png) [run](javascript:alert(1)) <kbd><i>x</i></kbd>\n\n\`\`\`html\n${markup}\n\`\`\``;
    await useModel(daemon, () => [{ content }]);
    await page.goto(daemon.link);
    await say(page, markup);
    await expect(page.locator(".code .hljs-name").first()).toHaveText("img");
    await expect(page.locator(".prose").first()).toHaveText(markup);
    await expect(page.locator(".prose").last()).toContainText("<kbd><i>x</i></kbd>");
    await expect(page.locator(".transcript :is(img, script, i)")).toHaveCount(0);
    await expect(page.locator(".transcript a[href]")).toHaveText(["cat"]);
  });

  test("like calls share a card that shows each of them", async ({ page, daemon }) => {
    const writes = calls(
      ["file_write", { path: "a.txt", content: "first" }],
      ["file_write", { path: "b.txt", content: "second" }],
    );
    await useModel(daemon, (messages) => [messages.at(-1).role === "user" ? writes : { content: "Both saved." }]);
    await page.goto(daemon.link);
    await say(page, "write two files");
    await expect(page.locator(".request :is(dd, ins):visible")).toHaveText(["a.txt", "first", "b.txt", "second"]);
    await button(page, "Allow all 2").click();
    await expect(page.locator('.tool-card[data-status="ok"]')).toHaveCount(2);
  });

  test("a tall card opens at its top, and keeps its title beside the buttons", async ({ page, daemon }) => {
    const lines = (count) => Array.from({ length: count }, (_, i) => `echo line ${i}`).join("\n");
    const steps = [
      calls(["shell_exec", { command: lines(60) }]),
      calls(["file_write", { path: "big.md", content: lines(4000) }]),
    ];
    await useModel(daemon, () => [steps.shift() ?? { content: "مرحبا، هذا Joey يتحدث!" }]);
    await page.goto(daemon.link);
    await say(page, "go");
    await expect(page.getByText("lines: 60")).toBeInViewport();
    await expect(button(page, "Allow once")).not.toBeInViewport();
    await button(page, "Go to the latest").click();
    await expect(button(page, "Deny")).toBeEnabled();
    await expect(page.getByRole("heading", { name: "Run a shell command" })).toBeInViewport();
    await inspect(page, "tall-command");
    await button(page, "Deny").click();
    await expect(button(page, "Show it all: 4,000 added, 0 removed")).toBeInViewport();
    await expect(button(page, "Deny")).toBeInViewport();
    await expect(button(page, "Deny")).toBeEnabled();
    await inspect(page, "tall-file");
    await button(page, "Deny").click();
    await expect(page.getByText("You denied this")).toHaveCount(2);
    await expect(page.locator(".prose")).toHaveCSS("direction", "rtl");
  });

  test("a message whose acknowledgement was lost is not sent twice, and a failed turn can be tried again", async ({
    page,
    daemon,
  }) => {
    let answer = () => {};
    const answered = new Promise((resolve) => {
      answer = resolve;
    });
    const replies = [400, 500, answered];
    await useModel(daemon, () => replies.shift());
    await page.route("**/api/chat", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await page.goto(daemon.link);
    await page.locator("textarea").fill("hello");
    await button(page, "Send").click();
    await expect(page.getByRole("alert")).toContainText("not answering");
    await button(page, "Send").click();
    await expect(page.locator(".prompt")).toHaveText(["hello"]);
    await expect(page.getByRole("alert")).toContainText("refused the request");
    await inspect(page, "failed-turn");
    await button(page, "Try again").click();
    await expect(page.locator(".late")).toContainText("The model did not answer. Trying again…");
    answer([{ content: "Here now." }]);
    await expect(page.getByText("Here now.")).toBeVisible();
    await expect(page.locator(".prompt")).toHaveText(["hello"]);
    expect((await daemon.api("GET", "/api/sessions")).items).toHaveLength(1);
    await page.goto(`${daemon.url}/#/chat/nope`);
    await expect(page.getByText("This conversation does not exist.")).toBeVisible();
  });

  test("a long conversation opens at its end and pages back", async ({ page, daemon }) => {
    await useModel(daemon, () => [{ content: "noted" }]);
    const messages = Array.from({ length: 60 }, (_, i) => `message ${i}`);
    const session_id = await converse(daemon, ...messages);
    await page.goto(daemon.link);
    await expect(page.locator("textarea")).toBeVisible();
    await page.goto(`${daemon.url}/#/chat/${session_id}`);
    await expect(page.getByText("message 59")).toBeInViewport();
    await button(page, "Show older").click();
    await expect(page.locator(".prompt")).toHaveText(messages);
  });
});
