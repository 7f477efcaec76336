import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { at, enter, entry, link, name, names, pathIn, put, read } from "./files";
import { button, inspect, test } from "./rig";

test.use({ serviceWorkers: "block" });

const tick = (page, name) => page.getByRole("checkbox", { name: `Select ${name}`, exact: true }).check();
const file = (name, words) => ({ name, mimeType: "text/plain", buffer: Buffer.from(words) });
const png = readFileSync(join(import.meta.dirname, "../public/icon-192.png"));

async function downloaded(page, tap) {
  const [download] = await Promise.all([page.waitForEvent("download"), tap.click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "latin1")];
}

test.describe("files", () => {
  test("folders are walked, sorted and searched, and Back retraces it", async ({ page, daemon }) => {
    const odd = "<b>50% & more?#.txt";
    await enter(page, daemon);
    await expect(page.getByText("Nothing here yet")).toBeVisible();
    await inspect(page, "empty");
    put(daemon, { "a.txt": "x", "big.txt": "x".repeat(5000), [`v1.0/笔记/${odd}`]: "one\nbuy <i>oat milk</i>\n" });
    await page.reload();
    await expect(names(page)).toHaveText(["v1.0", "a.txt", "big.txt"]);
    await expect(page.locator(".quota")).toContainText("4.9 kB of 2,048 MB used");
    await button(page, "Size").click();
    await expect(names(page)).toHaveText(["v1.0", "big.txt", "a.txt"]);

    for (const step of ["v1.0", "笔记", odd]) await entry(page, step).click();
    await expect(page.getByRole("heading", { name: odd })).toBeVisible();
    await page.reload();
    await expect(page.locator(".paper")).toHaveText("one\nbuy <i>oat milk</i>\n");
    await page.goBack();
    await expect(names(page)).toHaveText([odd]);
    await link(page, "All files").click();

    await page.getByRole("searchbox").fill("OAT m");
    await expect(page.locator(".hits mark")).toHaveText("oat m");
    await inspect(page, "hits");
    await page.locator(".hits a").click();
    await expect(page.locator(".paper mark")).toHaveText("buy <i>oat milk</i>");
    await page.goBack();
    await expect(page.getByRole("searchbox")).toHaveValue("OAT m");
    await page.getByRole("searchbox").fill("big");
    await expect(page.locator(".hits a")).toHaveText(["big.txt"]);
    await page.getByRole("searchbox").fill("(nowhere");
    await expect(page.getByText("No file here has these words")).toBeVisible();

    await page.goto(`${daemon.url}/#/workspace${at("gone.txt")}`);
    await expect(page.getByText("There is no gone.txt in the workspace.")).toBeVisible();
    await page.goto(`${daemon.url}/#/workspace${at("../joey.db")}`);
    await expect(page.getByRole("alert")).toContainText("outside the workspace");
  });

  test("a long folder comes in pages, and Back returns to the same place", async ({ page, daemon }) => {
    put(daemon, Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`${1000 + index}.txt`, "x"])));
    await enter(page, daemon);
    await expect(names(page)).toHaveCount(100);
    await button(page, "Next page").click();
    await expect(entry(page, "1100.txt")).toBeInViewport();
    await entry(page, "1160.txt").click();
    await expect(page.locator(".paper")).toHaveText("x");
    await page.goBack();
    await expect(entry(page, "1160.txt")).toBeInViewport();
    await button(page, "Next page").click();
    await expect(page.getByText("201–250 of 250")).toBeVisible();
    await page.getByRole("checkbox", { name: "Select all" }).check();
    await button(page, "Delete").click();
    await expect(page.getByText("101–200 of 200")).toBeVisible();
    expect(readdirSync(pathIn(daemon, "."))).toHaveLength(200);
  });

  test("a move, a rename and a delete happen at once, and are undone", async ({ page, daemon }) => {
    put(daemon, { "a.txt": "A", "b.txt": "B" });
    await enter(page, daemon);
    await button(page, "New folder").click();
    await name(page, "kept");
    await expect(names(page)).toHaveText(["kept", "a.txt", "b.txt"]);
    await tick(page, "a.txt");
    await tick(page, "b.txt");
    expect((await page.locator(".dock").boundingBox()).height).toBeLessThan(110);
    await button(page, "Move").click();
    await button(page, "kept").click();
    await inspect(page, "move");
    await button(page, "Move here").click();
    await expect(names(page)).toHaveText(["kept"]);
    expect(read(daemon, "kept/b.txt")).toBe("B");
    await inspect(page, "moved");
    await button(page, "Undo").click();
    await expect(names(page)).toHaveText(["kept", "a.txt", "b.txt"]);
    await inspect(page, "undone");

    await tick(page, "a.txt");
    await button(page, "Rename").click();
    await name(page, "b.txt");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("b.txt");
    await inspect(page, "rename");
    await name(page, "c.txt");
    await entry(page, "c.txt").click();
    await button(page, "Options").click();
    await inspect(page, "options");
    await button(page, "Delete").click();
    await expect(names(page)).toHaveText(["kept", "b.txt"]);

    put(daemon, { "c.txt": "later work" });
    await button(page, "Undo").click();
    await expect(page.getByRole("dialog")).toContainText("c.txt");
    expect(read(daemon, "c.txt")).toBe("later work");
    await button(page, "Replace them").click();
    await expect.poll(() => read(daemon, "c.txt")).toBe("A");
  });

  test("files go up, can be stopped, replace nothing, and come down", async ({ page, daemon }) => {
    await daemon.api("PATCH", "/api/settings", { workspace: { max_file_mb: 1 } });
    put(daemon, { "in/a.txt": "first" });
    await enter(page, daemon, at("in"));
    await page.route("**/api/uploads?name=slow.txt*", () => {});
    await page
      .locator("input[type=file]")
      .setInputFiles([file("huge.txt", "x".repeat(2 << 20)), file("slow.txt", "s"), file("a.txt", "second")]);
    await expect(page.getByRole("alert")).toContainText("It is larger than 1 MB");
    await expect(page.getByRole("progressbar", { name: "Uploading slow.txt" })).toBeVisible();
    await inspect(page, "uploading");
    await button(page, "Stop slow.txt").click();
    await expect(page.locator(".notice")).toContainText("1 under a new name");
    await button(page, "Remove huge.txt").click();

    const dataTransfer = await page.evaluateHandle(() => {
      const data = new DataTransfer();
      data.items.add(new File(["by hand"], "dropped.txt"));
      return data;
    });
    await page.dispatchEvent(".entries", "dragover", { dataTransfer });
    await expect(page.getByText("Drop to upload here")).toBeVisible();
    await inspect(page, "drop");
    await page.dispatchEvent(".entries", "drop", { dataTransfer });
    await expect(names(page)).toHaveCount(3);
    const contents = readdirSync(pathIn(daemon, "in")).map((found) => read(daemon, `in/${found}`));
    expect(contents.sort()).toEqual(["by hand", "first", "second"]);

    await tick(page, "a.txt");
    expect(await downloaded(page, button(page, "Download"))).toEqual(["a.txt", "first"]);
    await link(page, "All files").click();
    await tick(page, "in");
    expect(await downloaded(page, button(page, "Download"))).toEqual([
      "in.zip",
      expect.stringMatching(/^PK.*dropped/s),
    ]);
  });

  test("the list says when Joey is away, and recovers", async ({ page, daemon }) => {
    put(daemon, { "notes/a.txt": "A" });
    await enter(page, daemon);
    await expect(names(page)).toHaveText(["notes"]);
    await daemon.kill();
    await entry(page, "notes").click();
    await expect(page.getByRole("alert")).toContainText("Joey is not answering");
    await inspect(page, "offline");
    await daemon.start();
    await expect(names(page)).toHaveText(["a.txt"]);
  });
});

test("each kind of file is shown as what it is, and none runs or loads anything", async ({ page, daemon }) => {
  const script = "<script>localStorage.ran = 1</script>";
  put(daemon, {
    "docs/read me.md": `# Plan\nOne\nline. ${script}\n\n![near](../图%201.png) ![far](http://127.0.0.1:9/a.png) [code](a.py)`,
    "docs/a.py": "def twice(x):\n    return 2 * x\n",
    "图 1.png": png,
    "shape.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40">${script}<circle r="30"/></svg>`,
    "prices.csv": '\uFEFFitem;price\r\n"tea; <b>green</b>";1,50\r\n',
    "long.tsv": `n\tsquare\n${"1\t1\n".repeat(900)}`,
    "windows.txt": Buffer.from("\uFEFFhéllo\r\n", "utf16le"),
    "large.log": "a line of the log\n".repeat(70_000),
    "data.bin": Buffer.from([1, 0, 0, 2, 255]),
    "broken.png": Buffer.from([1, 0, 0, 2, 255]),
  });
  const open = (path) => page.goto(`${daemon.url}/#/workspace${at(path)}`);
  await enter(page, daemon, at("docs/read me.md"));
  await expect(page.locator(".document p").first()).toHaveText(`One line. ${script}`);
  await expect(page.locator(".document br")).toHaveCount(0);
  await expect(page.locator(".document img")).toHaveJSProperty("naturalWidth", 192);
  await expect(link(page, "far")).toHaveAttribute("href", "http://127.0.0.1:9/a.png");
  await link(page, "code").click();
  await expect(page.locator(".hljs-keyword")).toHaveText(["def", "return"]);

  await open("shape.svg");
  const shape = page.locator(".picture img");
  await expect(shape).toHaveJSProperty("naturalWidth", 80);
  await inspect(page, "svg");
  const address = await shape.getAttribute("src");
  await expect((await page.context().newPage()).goto(address)).rejects.toThrow("ERR_FILE_NOT_FOUND");
  await page.bringToFront();
  await page.getByRole("radio", { name: "Source" }).check();
  await expect(page.locator(".paper")).toContainText(script);
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();

  await open("prices.csv");
  await expect(page.locator("th, td")).toHaveText(["item", "price", "tea; <b>green</b>", "1,50"]);
  await open("long.tsv");
  await expect(page.getByText("Only the first 500 rows and 2 columns are shown.")).toBeVisible();
  await open("windows.txt");
  await expect(page.locator(".paper")).toHaveText("héllo");
  await open("large.log");
  await expect(page.getByText("Only the start of this large file is shown.")).toBeVisible();
  await expect(link(page, "Edit")).toHaveCount(0);
  for (const binary of ["broken.png", "data.bin"]) {
    await open(binary);
    await expect(page.getByRole("heading", { name: binary })).toBeVisible();
    await expect(page.getByText("This is a binary file")).toBeVisible();
  }
  await inspect(page, "binary");
  expect(await downloaded(page, button(page, "Download"))).toEqual(["data.bin", "\x01\0\0\x02\xff"]);
});

test("a name cannot turn its own letters round", async ({ page, daemon }) => {
  put(daemon, { "photo\u202Egnp.sh": "echo" });
  await enter(page, daemon);
  await expect(names(page)).toHaveText(["photo⟦U+202E⟧gnp.sh"]);
  await names(page).click();
  await expect(page.getByRole("heading", { name: "photo⟦U+202E⟧gnp.sh" })).toBeVisible();
});

test("a deletion can still be undone after a visit to another tab", async ({ page, daemon }) => {
  put(daemon, { "diary.txt": "dear diary" });
  await enter(page, daemon);
  await page.getByLabel("Select diary.txt").check();
  await button(page, "Delete").click();
  await expect(page.getByText("Deleted diary.txt")).toBeVisible();
  await link(page, "Chat").click();
  await expect(page.locator(".workspace")).toHaveCount(0);
  await link(page, "Workspace").click();
  await button(page, "Undo").click();
  await expect(page.locator(".notice")).toHaveText("RedoFile changes undone");
  expect(read(daemon, "diary.txt")).toBe("dear diary");
  await link(page, "Git").click();
  await expect(page.locator(".notice")).toHaveCount(0);
});
