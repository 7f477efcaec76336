import { locale } from "./i18n";

export function count(value: number): string {
  return value.toLocaleString(locale.value, value < 100_000 ? {} : { notation: "compact" });
}

export function inUnits(value: number, unit: string, digits = 0): string {
  return value.toLocaleString(locale.value, { style: "unit", unit, maximumFractionDigits: digits });
}

export function bytes(value: number): string {
  if (value < 1000) return `${value} B`;
  if (value >= 1e9) return inUnits(value / 1e9, "gigabyte", 1);
  return value < 1e6 ? inUnits(value / 1e3, "kilobyte", 1) : inUnits(value / 1e6, "megabyte", 1);
}

export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 1) return inUnits(milliseconds, "millisecond");
  if (seconds < 120) return inUnits(seconds, "second", seconds < 10 ? 1 : 0);
  if (seconds < 7200) return inUnits(seconds / 60, "minute");
  return seconds < 172_800 ? inUnits(seconds / 3600, "hour") : inUnits(seconds / 86_400, "day");
}

/** The time for today, and the date too for any other day. */
export function moment(text: string): string {
  const date = new Date(text.replace(" ", "T"));
  if (Number.isNaN(date.getTime())) return text;
  const today = new Date();
  const day = date.toDateString() === today.toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  const year = date.getFullYear() === today.getFullYear() ? undefined : "numeric";
  return date.toLocaleString(locale.value, { ...day, year, hour: "numeric", minute: "2-digit" });
}
