import { locale, t } from "./i18n";

export function count(value: number): string {
  return value.toLocaleString(locale.value, value < 100_000 ? {} : { notation: "compact" });
}

export function inUnits(value: number, unit: string, digits = 0): string {
  return value.toLocaleString(locale.value, { style: "unit", unit, maximumFractionDigits: digits });
}

export function bytes(value: number, kilo = 1000): string {
  if (value < kilo) return `${value} B`;
  if (value < kilo ** 2) return inUnits(value / kilo, "kilobyte", 1);
  return value < kilo ** 3 ? inUnits(value / kilo ** 2, "megabyte", 1) : inUnits(value / kilo ** 3, "gigabyte", 1);
}

/** A quota as it was typed in Settings, where an MB is 1,048,576 bytes. */
export const quota = (value: number): string => inUnits(value / 2 ** 20, "megabyte");

export const roomUsed = (size: number, limit: number): string =>
  t("{used} of {limit} used", { used: bytes(size, 1024), limit: quota(limit) });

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
