import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { Phone } from "./phone";

const binary = resolve(import.meta.dirname, "../../bin/joey");

/** The built binary on a data folder of its own. */
export class Daemon {
  home = mkdtempSync(join(tmpdir(), "joey-page-"));
  env = { AGENT_HOME: this.home, HOME: this.home, PREFIX: join(this.home, "usr"), PATH: process.env.PATH };
  phone = new Phone(join(this.home, "simulated-phone"));
  port = 0;

  constructor(flags) {
    this.flags = flags;
  }

  async start() {
    this.process = spawn(binary, ["serve", "--port", String(this.port), ...this.flags], { env: this.env });
    let output = "";
    await new Promise((ready, failed) => {
      this.process.stderr.on("data", (text) => {
        output += text;
      });
      this.process.stdout.on("data", (text) => {
        output += text;
        if (output.includes("makes another")) ready();
      });
      this.process.on("exit", () => failed(new Error(output)));
    });
    this.link = output.match(/http:\S+/)[0];
    this.code = output.match(/Code +(\S+)/)[1];
    this.port = Number(new URL(this.link).port);
    this.url = `http://localhost:${this.port}`;
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  command(...words) {
    return execFileSync(binary, words, { env: this.env, encoding: "utf8" }).trim();
  }

  async api(method, path, body) {
    this.token ??= this.command("token");
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(`http://127.0.0.1:${this.port}${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return text.startsWith("{") ? JSON.parse(text) : text;
  }

  /** The texts that the simulated phone has sent. */
  sent() {
    return this.phone.acts("termux-sms-send");
  }

  /** Starts again without mock mode, but with the simulated phone's commands: a first run on a phone. */
  async restartOnPhone() {
    this.process.kill();
    await once(this.process, "exit");
    this.flags = [];
    this.env.PATH = `${this.phone.bin}:${this.env.PATH}`;
    await this.start();
  }

  /** A fresh pairing link that leads to a place in the page, as a notification's does. */
  async linkTo(place) {
    return `${(await this.api("POST", "/api/invitations")).links[0]}/${place}`;
  }
}

/** A link to the daemon that can be cut, as a phone's network is. */
export async function cable(daemon) {
  const sockets = new Set();
  let plugged = true;
  const server = createServer((near) => {
    if (!plugged) return near.destroy();
    const far = connect(daemon.port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    link: daemon.link.replace(/localhost:\d+/, `127.0.0.1:${server.address().port}`),
    cut() {
      plugged = false;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      plugged = true;
    },
  };
}

export const test = base.extend({
  flags: [["--mock"], { option: true }],
  daemon: async ({ flags }, use) => {
    const daemon = new Daemon(flags);
    await daemon.start();
    await use(daemon);
    await daemon.kill();
    rmSync(daemon.home, { recursive: true, force: true });
  },
  // Every test also fails on a script error, or on anything that the content policy had to block.
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const desktop = {
  viewport: { width: 1280, height: 800 },
  deviceScaleFactor: 1,
  hasTouch: false,
  isMobile: false,
};

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function say(page, text) {
  await expect(page.locator("dialog[open]")).toHaveCount(0);
  await page.locator("textarea").fill(text);
  await page.locator(".send").click();
  await expect(page.locator(".prompt").last()).toHaveText(text);
}

export async function settled(page) {
  await expect(page.locator('.turn[aria-busy="true"], .spinner')).toHaveCount(0);
}

/** Checks a screen for overflow, small targets and serious accessibility faults, and keeps a screenshot. */
export async function inspect(page, name) {
  await expect(page.locator(".loading")).toHaveCount(0);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  const faults = await page.evaluate(() => {
    const found = [];
    for (const element of document.querySelectorAll("html, .scroll, .solo")) {
      if (element.scrollWidth > element.clientWidth) found.push(`${element.className} scrolls sideways`);
    }
    for (const element of document.querySelectorAll(".group")) {
      if (getComputedStyle(element).overflowY === "hidden" && element.scrollHeight > element.clientHeight + 1)
        found.push(`${element.outerHTML.slice(0, 80)} is cut off`);
    }
    for (const element of document.querySelectorAll(
      "button, summary, a[class], .tabs a, .choice label, .field input",
    )) {
      const { width, height } = element.getBoundingClientRect();
      if (height > 0 && Math.min(width, height) < 43.5)
        found.push(`${element.outerHTML.slice(0, 80)} is ${width}×${height}`);
    }
    return found;
  });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  faults.push(...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`));
  expect.soft(faults, name).toEqual([]);
}
