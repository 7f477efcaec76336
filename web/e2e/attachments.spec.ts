import { expect } from "@playwright/test";
import { useModel } from "./model";
import { button, inspect, test } from "./rig";

test.use({ flags: [], serviceWorkers: "block" });

const text = (name, words = "some words") => ({ name, mimeType: "text/plain", buffer: Buffer.from(words) });

/** Pastes or drops a picture of this size. */
const bring = (page, how, name, width, height) =>
  page.locator("textarea").evaluate(
    async (target, [how, name, width, height]) => {
      const canvas = new OffscreenCanvas(width, height);
      const pen = canvas.getContext("2d");
      pen.fillStyle = how === "paste" ? "steelblue" : "goldenrod";
      pen.fillRect(0, height / 3, width, height);
      const data = new DataTransfer();
      data.items.add(new File([await canvas.convertToBlob()], name, { type: "image/png" }));
      const options = { bubbles: true, clipboardData: data, dataTransfer: data };
      target.dispatchEvent(new (how === "paste" ? ClipboardEvent : DragEvent)(how, options));
    },
    [how, name, width, height],
  );

test("pictures are scaled before they go up, and files go with the message", async ({ page, daemon }) => {
  let seen = [];
  await useModel(daemon, (messages) => {
    seen = messages.at(-1).content;
    return [{ content: "A lake and a field." }];
  });
  await page.goto(daemon.link);
  await bring(page, "paste", "lake.png", 4000, 3000);
  await bring(page, "drop", "field.png", 300, 200);
  const picker = page.locator("input[multiple]");
  await picker.setInputFiles([text("购物 & more.txt", "bread"), text("broken.jpg")]);
  await expect(page.getByRole("alert")).toContainText("cannot read the picture");
  await expect(page.locator(".tray img")).toHaveCount(2);
  await expect(button(page, "Send")).toBeDisabled();
  await inspect(page, "tray");
  await button(page, "Remove broken.jpg").click();

  await page.route("**/api/uploads?name=slow.txt", () => {});
  await picker.setInputFiles(text("slow.txt"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await Promise.all([page.waitForEvent("requestfailed"), button(page, "Cancel slow.txt").click()]);

  await page.reload();
  await expect(page.locator(".tray li")).toHaveText(["lake.jpg", "field.jpg", "购物 & more.txt"]);
  await button(page, "Send").click();
  await expect(page.getByText("A lake and a field.")).toBeVisible();
  await expect(page.locator(".tray")).toHaveCount(0);
  await expect(page.locator(".attached .file")).toHaveText("购物 & more.txt");
  const sizes = () =>
    page.locator(".attached img").evaluateAll((all) => all.map((one) => [one.naturalWidth, one.naturalHeight]));
  await expect.poll(sizes).toEqual([
    [1568, 1176],
    [300, 200],
  ]);
  await inspect(page, "sent");
  const pictures = () => seen.filter(({ type }) => type === "image_url");
  expect(pictures()).toHaveLength(2);
  expect(await daemon.api("GET", `/api/workspace/file?path=${encodeURIComponent("uploads/购物 & more.txt")}`)).toBe(
    "bread",
  );

  seen = [];
  await button(page, "Regenerate").click();
  await expect.poll(pictures).toHaveLength(2);
  await expect(page.locator("input[capture]")).toHaveAttribute("accept", "image/*");
});
