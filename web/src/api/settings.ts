import { signal } from "@preact/signals";
import { api, body, type Schemas } from "./client";

export const settings = signal<Schemas["CurrentSettings"]>();

export const agentName = (): string => settings.value?.identity?.name || "Joey";

export async function loadSettings(): Promise<Schemas["CurrentSettings"]> {
  settings.value = await body(api.GET("/api/settings"));
  return settings.value;
}

export async function changeSettings(change: Schemas["Settings"]): Promise<void> {
  settings.value = await body(api.PATCH("/api/settings", { body: change }));
}

/** Where the limits, prices and sampling of a provider/model are set. */
export const detailsLink = (name: string): string => `#/settings/model/details/${encodeURIComponent(name)}`;
