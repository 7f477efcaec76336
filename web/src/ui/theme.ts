import { signal } from "@preact/signals";

export type Theme = "auto" | "light" | "dark";

export const theme = signal((localStorage.getItem("theme") ?? "auto") as Theme);

export function setTheme(choice: Theme): void {
  localStorage.setItem("theme", choice);
  theme.value = choice;
  document.documentElement.dataset.theme = choice;
  const background = getComputedStyle(document.body).backgroundColor;
  document.querySelector('meta[name="theme-color"]')?.setAttribute("content", background);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => setTheme(theme.value));
