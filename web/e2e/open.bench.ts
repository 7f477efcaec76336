import { availableParallelism, loadavg } from "node:os";
import { expect } from "@playwright/test";
import { calls, converse, useModel } from "./model";
import { button, test } from "./rig";

const MESSAGES = 5000;
const RUNS = 10;
const SLOWDOWN = 4;
const TARGET_MS = 300;
const LAST = "That is the last of it.";

const answers = [
  "Yes, that works. I would leave **before six**, since the roads fill up afterwards and the shop shuts at seven.",
  "Here is what I found:\n\n- The first is *cheaper*, and slower.\n- The second needs `termux-api`.\n- The third is [documented](https://example.com).\n\nI would take the second.",
  "| Day | Cost |\n|---|---|\n| Monday | $0.12 |\n| Tuesday | $0.31 |\n\nTo see more:\n\n```sh\njoey status\n```",
];

/** Milliseconds from the tap until the frame that holds the last message has been painted. */
const timeOpening = (link, last) =>
  new Promise((done) => {
    const tapped = performance.now();
    link.click();
    requestAnimationFrame(function look() {
      const shown = [...document.querySelectorAll(".markdown")].at(-1)?.textContent.includes(last);
      if (shown) setTimeout(() => done(performance.now() - tapped));
      else requestAnimationFrame(look);
    });
  });

function report(name, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const median = (sorted[RUNS / 2 - 1] + sorted[RUNS / 2]) / 2;
  console.log(`${name}: median ${median.toFixed(0)} ms (${sorted[0].toFixed(0)} to ${sorted.at(-1).toFixed(0)})`);
  expect.soft(median, name).toBeLessThan(TARGET_MS);
}

test.use({ flags: [], serviceWorkers: "block" });

test("opening a long conversation", async ({ page, daemon }) => {
  // Of every four turns, which make ten messages, one calls a tool.
  const turns = (MESSAGES / 10) * 4;
  let turn = 0;
  await useModel(daemon, (messages, { tools }) => {
    if (!tools) return [{ content: "The owner asked many things." }];
    if (messages.at(-1).role === "user" && turn++ % 4 === 0) return [calls(["file_list", {}])];
    return [{ content: turn === turns ? LAST : answers[turn % answers.length] }];
  });
  const id = await converse(daemon, ...Array.from({ length: turns }, (_, i) => `Question ${i}: what would you do?`));
  let stored = 0;
  for (let cursor = ""; cursor !== undefined; ) {
    const { items, next } = await daemon.api("GET", `/api/sessions/${id}/messages?limit=1000&cursor=${cursor}`);
    [stored, cursor] = [stored + items.length, next];
  }
  expect(stored).toBe(MESSAGES);

  await page.goto(daemon.link);
  await expect(page.locator("textarea")).toBeVisible();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  async function open() {
    await button(page, "Conversations").click();
    const link = page.getByRole("link", { name: "Question 0" });
    await link.click({ trial: true });
    const time = await link.evaluate(timeOpening, LAST);
    await expect(page.getByText(LAST)).toBeInViewport();
    await page.getByRole("link", { name: "New conversation" }).click();
    return time;
  }

  const [first, later] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    await devtools.send("Network.clearBrowserCache");
    await page.reload();
    first.push(await open());
    later.push(await open());
  }
  console.log(
    `${MESSAGES} messages, CPU slowed ${SLOWDOWN} times, ${RUNS} runs, load ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores`,
  );
  report("First open, with an empty cache (the code starts to load when the list shows)", first);
  report("Later opens", later);
});
