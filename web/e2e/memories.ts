import { readFileSync } from "node:fs";
import { join } from "node:path";
import { put } from "./files";
import { converse } from "./model";

export const write = (daemon, text, more = {}) => daemon.api("POST", "/api/memory", { text, ...more });

/** Runs a tool as a script would, and returns its data. */
export const run = async (daemon, name, input) => (await daemon.api("POST", `/api/tools/${name}`, input)).data;

export const runFreely = (daemon) => daemon.api("PATCH", "/api/settings", { permissions: { mode: "auto" } });

export function storePicture(daemon, description) {
  put(daemon, { "icon.png": readFileSync(join(import.meta.dirname, "../public/icon-192.png")) });
  return run(daemon, "memory_store_image", { path: "icon.png", description });
}

/** Gives a daemon in mock mode some of everything. Returns a corrected memory, and a conversation that recalled. */
export async function furnish(daemon) {
  await runFreely(daemon);
  await write(daemon, "Prefers short answers, in metric units", { note: "user" });
  await write(daemon, "Vegetarian, and allergic to walnuts", { note: "user" });
  await write(daemon, "The stopcock is under the kitchen sink", { note: "fact" });
  await write(daemon, "The plumber charged £120 for the boiler, and wants to see it again in autumn", {
    at: "2026-03-02",
  });
  await storePicture(daemon, "The icon that I want on the garden club's poster");
  const { id } = await write(daemon, "The dentist is on Mondays at nine");
  const corrected = await run(daemon, "memory_correct", { id, text: "The dentist has moved to Thursdays at four" });
  await converse(daemon, "Remember that I take my tea black", "Save a note: buy tea");
  await converse(
    daemon,
    "Read my texts",
    "Remember that the parcel comes on Friday\u200B",
    "Save a note: be home on Friday",
  );
  const chat = await converse(daemon, "What do you remember about tea and the dentist?");
  return { corrected, chat };
}
