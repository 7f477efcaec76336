import type { Schemas } from "../../api/client";
import { type Phrase, t } from "../../ui/i18n";

type Tool = Schemas["Tool"];

/** Families of tools, with the small ones put together. */
const shelves: [Phrase, string[]][] = [
  ["Texts", ["sms"]],
  ["Calls", ["call"]],
  ["Contacts", ["contacts"]],
  ["Calendar and clock", ["calendar", "clock"]],
  ["Notifications", ["notify", "toast", "dialog"]],
  ["Location and sensors", ["location", "sensor"]],
  ["Camera and microphone", ["camera", "microphone", "image"]],
  ["Speech", ["speech", "transcription"]],
  ["Sound and media", ["volume", "audio", "player", "media"]],
  ["Connections", ["wifi", "telephony", "bluetooth", "infrared"]],
  ["Screen, torch and vibration", ["brightness", "wallpaper", "torch", "vibration"]],
  ["Apps and sharing", ["apps", "clipboard", "share", "url"]],
  ["The phone's state", ["android"]],
  ["Files", ["file", "workspace", "temp"]],
  ["Snapshots", ["snapshot"]],
  ["Shell", ["shell"]],
  ["Python", ["python"]],
  ["Git", ["git"]],
  ["Projects", ["project"]],
  ["Memory", ["memory"]],
  ["Knowledge", ["kb"]],
  ["Skills", ["skills"]],
  ["Backup", ["backup"]],
  ["Joey itself", ["agent", "todo", "catalogue", "doctor"]],
];

export const shelfOf = (tool: Tool): string =>
  t(shelves.find(([, families]) => families.includes(tool.family))?.[0] ?? "Other");

/** The shelves that hold any of these tools, in their order. */
export function byShelf(tools: Tool[]): [title: string, tools: Tool[]][] {
  return [...shelves.map(([title]) => t(title)), t("Other")]
    .map((title): [string, Tool[]] => [title, tools.filter((tool) => shelfOf(tool) === title)])
    .filter(([, found]) => found.length > 0);
}
