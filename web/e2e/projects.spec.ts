import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { button, desktop, inspect, test } from "./rig";

const PLACE = "workspace/projects";

const site = {
  "index.html": `<!doctype html><title>Recipes</title><link rel="stylesheet" href="/style.css">
    <h1></h1><img src="pictures/dot.svg" alt=""><script type="module" src="/app.js"></script>`,
  "style.css": "h1 { color: rgb(1, 2, 3) }",
  "app.js": `document.querySelector("h1").textContent = (await (await fetch("/menu.json")).json()).dish;`,
  "menu.json": `{"dish": "Soup 汤"}`,
  "pictures/dot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`,
};

const program = {
  "app.cjs": `require("node:http").createServer((request, reply) => {
    console.log(request.method, request.url);
    if (request.url === "/crash") throw new Error("out of soup");
    reply.setHeader("Content-Type", "text/html");
    reply.end("<h1>Cookies: " + (request.headers.cookie ?? "none") + "</h1>");
  }).listen(process.env.PORT, process.env.HOST, () => console.log("Listening as", process.pid));`,
};

function lay(daemon, folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(daemon.home, "workspace", folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

async function host(daemon, name, files, run) {
  lay(daemon, name, files);
  await daemon.api("POST", "/api/projects", { name, run });
  return daemon.api("POST", `/api/projects/${name}/serve`, { folder: name, run });
}

async function open(page) {
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open the site" }).click();
  return opened;
}

for (const colorScheme of ["light", "dark"]) {
  test(`a folder is created, served, opened, locked again and deleted, in ${colorScheme}`, async ({ page, daemon }) => {
    await page.emulateMedia({ colorScheme });
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    page.on("dialog", (dialog) => dialog.accept());
    lay(daemon, "My recipes", site);
    await page.goto(await daemon.linkTo(PLACE));
    await expect(page.getByText("There are none yet")).toBeVisible();
    await inspect(page, "empty");

    await button(page, "New project").click();
    await page.getByLabel("Name").fill("My/recipes");
    await button(page, "Save").click();
    await expect(page.getByRole("alert")).toContainText("cannot be a project's name");
    await inspect(page, "form");
    await page.getByLabel("Name").fill("My recipes");
    await page.getByLabel("Health check").fill("menu.json");
    await button(page, "Save").click();
    await expect(button(page, "Serve")).toBeVisible();
    await inspect(page, "stopped");
    await button(page, "Serve").click();
    await expect(page.getByText("/menu.json answered 200")).toBeVisible();
    await inspect(page, "serving");
    await button(page, "Copy").click();
    const link = await page.evaluate(() => navigator.clipboard.readText());

    const served = await open(page);
    await expect(served.getByRole("heading")).toHaveText("Soup 汤");
    await expect(served.getByRole("heading")).toHaveCSS("color", "rgb(1, 2, 3)");
    await expect(served.locator("img")).toHaveJSProperty("naturalWidth", 7);
    expect(served.url()).toMatch(/^http:\/\/\w{26}\.localhost:\d+\/$/);
    await served.evaluate(() => localStorage.setItem("favourite", "soup"));

    await button(page, "Rotate the key").click();
    await expect(page.locator(".copyable")).not.toContainText(link);
    expect((await served.reload()).status()).toBe(401);
    expect((await served.goto(link)).status()).toBe(401);
    const again = await open(page);
    await expect(again.getByRole("heading")).toHaveText("Soup 汤");
    expect(await again.evaluate(() => localStorage.getItem("favourite"))).toBe("soup");

    await page.getByLabel("Serve on the LAN").check();
    await expect(page.getByText("Restart it to apply the change")).toBeVisible();
    await button(page, "Restart").click();
    await expect(page.locator(".badge")).toHaveText("On the LAN");
    await button(page, "Stop").click();
    await expect(button(page, "Serve")).toBeVisible();
    await expect(again.reload()).rejects.toThrow("ERR_CONNECTION_REFUSED");
    await button(page, "Delete the project").click();
    await expect(page.getByText("There are none yet")).toBeVisible();
    expect(readFileSync(join(daemon.home, "workspace/My recipes/menu.json"), "utf8")).toBe(site["menu.json"]);
  });
}

test("a run command shows its output, and says when it has died", async ({ page, daemon }) => {
  await host(daemon, "recipes", site);
  lay(daemon, "shop", program);
  await daemon.api("POST", "/api/projects", { name: "shop", run: "echo Warming up; sleep 600", health: "/health" });
  await page.goto(await daemon.linkTo(PLACE));
  await page.getByRole("button", { name: "shop" }).click();
  await button(page, "Serve").click();
  await expect(page.locator(".output")).toHaveText("Warming up");
  await inspect(page, "starting");
  await button(page, "Stop").click();
  await expect(button(page, "Serve")).toBeEnabled();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await button(page, "Edit the project").click();
  await page.getByLabel("Run command").fill("node app.cjs");
  await button(page, "Save").click();
  await expect(page.locator(".project-command")).toHaveText("node app.cjs");
  await button(page, "Serve").click();
  await expect(page.getByText("/health answered 200")).toBeVisible();
  const served = await open(page);
  await expect(served.getByRole("heading")).toHaveText("Cookies: none");
  await inspect(page, "running");

  await served.goto(`${served.url()}crash`);
  await expect.poll(async () => (await daemon.api("GET", "/api/projects/shop")).state).toBe("ended");
  await button(page, "Check its health again").click();
  await expect(page.getByRole("alert")).toHaveText("The command ended with exit code 1.");
  await expect(page.locator(".output")).toContainText("out of soup");
  await inspect(page, "died");
  await button(page, "Close").click();
  await expect(page.locator(".badge")).toHaveText(["Serving", "Command ended"]);
  await inspect(page, "list");
});

test("a killed daemon leaves no command behind, and the screen says that it is down", async ({ page, daemon }) => {
  const { process: command } = await host(daemon, "shop", program, "node app.cjs & wait");
  const pid = command.output.match(/\d+/)[0];
  const running = () => {
    try {
      return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
    } catch {
      return false;
    }
  };
  await page.goto(await daemon.linkTo(PLACE));
  await expect(page.locator(".badge")).toHaveText("Serving");
  expect(running()).toBe(true);
  await daemon.kill();
  await page.getByRole("button", { name: "shop" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Joey is not answering");
  await inspect(page, "offline");
  await daemon.start();
  await expect(button(page, "Serve")).toBeVisible();
  expect(running()).toBe(false);
});

test("a served page reaches neither Joey nor another project, and gives no port its cookie", async ({
  page,
  daemon,
}) => {
  await host(daemon, "recipes", site);
  const other = await page.context().newPage();
  await other.goto((await host(daemon, "other", site)).links[0]);
  await expect(other.getByRole("heading")).toHaveText("Soup 汤");
  await page.goto(await daemon.linkTo(PLACE));
  await page.getByRole("button", { name: "recipes" }).click();
  const served = await open(page);
  await expect(served.getByRole("heading")).toHaveText("Soup 汤");

  const replies = [];
  served.on("response", (reply) => reply.url().includes("/api/") && replies.push(reply.status()));
  const found = await served.evaluate(
    async ([joey, neighbour, token]) => {
      const outcome = (attempt) =>
        attempt.then(
          () => "worked",
          () => "failed",
        );
      const load = (tag, src) =>
        new Promise((onload, onerror) =>
          document.body.append(Object.assign(document.createElement(tag), { onload, onerror, src })),
        );
      const post = { method: "POST", body: JSON.stringify({ name: "planted" }), credentials: "include" };
      await outcome(fetch(`${joey}/api/projects`, { ...post, mode: "no-cors" }));
      await Promise.all([load("iframe", `${joey}/`), load("iframe", neighbour)]);
      return {
        opener: window.opener,
        stored: [localStorage.length, sessionStorage.length, document.cookie, await caches.keys()],
        read: await outcome(fetch(`${joey}/api/health`)),
        // The test hands it a token, to show that even that would not help.
        withToken: await outcome(
          fetch(`${joey}/api/projects`, { ...post, headers: { Authorization: `Bearer ${token}` } }),
        ),
        ownPort: (await fetch("/api/health")).status,
        neighbour: await outcome(fetch(`${neighbour}menu.json`, { credentials: "include" })),
        neighboursPicture: await outcome(load("img", `${neighbour}pictures/dot.svg`)),
        ownPicture: await outcome(load("img", "/pictures/dot.svg")),
      };
    },
    [daemon.url, other.url(), daemon.token],
  );
  expect(found).toEqual({
    opener: null,
    stored: [0, 0, "", []],
    read: "failed",
    withToken: "failed",
    ownPort: 404,
    neighbour: "failed",
    neighboursPicture: "failed",
    ownPicture: "worked",
  });
  expect(new Set(replies)).toEqual(new Set([403, 404]));
  expect((await daemon.api("GET", "/api/projects")).items.map(({ name }) => name)).toEqual(["other", "recipes"]);
  expect(served.frames()[1].url()).toBe("chrome-error://chromewebdata/");
  await expect(served.frames()[2].locator("body")).toContainText("needs its current key");

  // Joey in a window that the page itself opens is signed in, and cut off from it.
  const popup = page.context().waitForEvent("page");
  await served.evaluate((joey) => {
    window.joey = window.open(joey);
  }, daemon.url);
  await expect((await popup).getByRole("link", { name: "Workspace" })).toBeVisible();
  await expect.poll(() => served.evaluate(() => window.joey.closed)).toBe(true);

  const app = createServer((request, reply) => reply.end(`Cookies: ${request.headers.cookie ?? "none"}`));
  await once(app.listen(0, "127.0.0.1"), "listening");
  for (const name of ["localhost", "127.0.0.1"]) {
    expect(await (await other.goto(`http://${name}:${app.address().port}/`)).text()).toBe("Cookies: none");
  }
  app.close();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });
  test("a project that fails its health check says so", async ({ page, daemon }) => {
    await page.goto(await daemon.linkTo(PLACE));
    await button(page, "新建项目").click();
    await page.getByLabel("名称").fill("菜谱");
    await page.getByLabel("健康检查").fill("/");
    await inspect(page, "form");
    await button(page, "保存").click();
    await button(page, "启动服务").click();
    await expect(page.getByText("/ 返回 404")).toBeVisible();
    await inspect(page, "unhealthy");
    lay(daemon, "菜谱", site);
    await button(page, "重新检查状态").click();
    await expect(page.getByText("状态正常")).toBeVisible();
  });
});

test.describe("on a desktop", () => {
  test.use(desktop);
  test("projects are listed", async ({ page, daemon }) => {
    await host(daemon, "recipes", site);
    await page.goto(await daemon.linkTo(PLACE));
    await expect(page.locator(".badge")).toHaveText("Serving");
    await inspect(page, "list");
  });
});
