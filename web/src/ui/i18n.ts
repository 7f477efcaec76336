import { signal } from "@preact/signals";
import type { chinese } from "./zh";

/** An English text that has a translation. The type checker refuses one that has none. */
export type Phrase = keyof typeof chinese;
export type Language = "auto" | "en" | "zh";

export const language = signal((localStorage.getItem("language") ?? "auto") as Language);
export const locale = signal("en");
const translations = signal<Partial<Record<string, string>>>({});

export async function setLanguage(choice: Language): Promise<void> {
  localStorage.setItem("language", choice);
  language.value = choice;
  const preferred = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag)) ?? "en";
  const inChinese = (choice === "auto" ? preferred : choice).startsWith("zh");
  translations.value = inChinese ? (await import("./zh")).all : {};
  locale.value = inChinese ? "zh-CN" : preferred.startsWith("en") ? preferred : "en";
  document.documentElement.lang = locale.value;
}

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return (translations.value[phrase] ?? phrase).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** The translation of something that the daemon words in English, such as `tool.sms_send`. */
export const translated = (key: string): string | undefined => translations.value[key];

/**
 * One of the daemon's sentences, translated if it is known. A translation has `#` for each of its numbers.
 * One that ends in a list of names is known by its words up to the colon.
 */
export function reworded(text: string): string {
  const [, words, names] = /^(.+?:) (.*)\.$/s.exec(text) ?? [];
  const lead = translated(`said.${words}`);
  if (lead) return lead + names;
  const number = /\b\d+(?:\.\d+)*/g;
  const numbers = text.match(number) ?? [];
  const translation = translated(`said.${text.replace(number, "#")}`);
  return translation?.replaceAll("#", () => numbers.shift() ?? "") ?? text;
}
