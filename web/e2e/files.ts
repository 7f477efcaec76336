import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";

export const pathIn = (daemon, path) => join(daemon.home, "workspace", path);

/** Writes files into the daemon's workspace, behind its back. */
export function put(daemon, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(pathIn(daemon, path)), { recursive: true });
    writeFileSync(pathIn(daemon, path), content);
  }
}

/** A file's text, or null if there is no such file. */
export const read = (daemon, path) =>
  existsSync(pathIn(daemon, path)) ? readFileSync(pathIn(daemon, path), "utf8") : null;

/** Pairs the browser, and goes to a place in the Workspace tab. */
export async function enter(page, daemon, place = "") {
  await page.goto(daemon.link);
  await expect(page.getByRole("link", { name: /^(Workspace|工作区)$/ })).toBeVisible();
  await page.goto(`${daemon.url}/#/workspace${place}`);
}

export const at = (path) => `?path=${encodeURIComponent(path)}`;
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const names = (page) => page.locator(".entries .name");
export const entry = (page, name) => page.locator(".entries").getByTitle(name, { exact: true });

/** Makes a repository whose branch is two commits ahead of its remote and one behind, with work in every state. */
export function repository(daemon, folder) {
  const env = { PATH: process.env.PATH, HOME: daemon.home, GIT_CONFIG_NOSYSTEM: "1" };
  const who = ["-c", "user.name=Owner", "-c", "user.email=owner@example.com"];
  const git = (...words) => execFileSync("git", [...who, ...words], { cwd: pathIn(daemon, folder), env });
  const write = (name, content) => put(daemon, { [`${folder}/${name}`]: content });
  function commit(name, content, message) {
    write(name, content);
    git("add", ".");
    git("commit", "-m", message);
  }
  write("old.txt", "old\n");
  git("init", "-b", "main");
  git("remote", "add", "origin", "https://git.example.com/home/garden.git");
  commit("water.py", "days = 2\nprint(days)\n", "Water every other day");
  commit("theirs.txt", "theirs\n", "Work from elsewhere");
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  git("branch", "--set-upstream-to", "origin/main");
  git("reset", "--hard", "HEAD~");
  commit("beds.txt", "north\n", "List the beds");
  commit("beds.txt", "north\nsouth\n", "Add the <south> bed\n\nIt gets more sun.");
  write("water.py", "days = 3\nprint(days)\n");
  write("ideas.txt", "mint\n");
  git("rm", "old.txt");
}

/** Answers a sheet that asks for a name. */
export async function name(page, text) {
  await page.getByRole("dialog").getByLabel("Name").fill(text);
  await page.keyboard.press("Enter");
}
