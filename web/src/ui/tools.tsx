import {
  BatteryMedium,
  Bell,
  FileText,
  type LucideIcon,
  MessageCircleQuestion,
  MessageSquareText,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-preact";
import type { Schemas } from "../api/client";
import { type Phrase, t, translated } from "./i18n";

export type Risk = Schemas["Tool"]["risk"];

const icons: Record<string, LucideIcon> = {
  android: BatteryMedium,
  sms: MessageSquareText,
  notify: Bell,
  file: FileText,
  shell: SquareTerminal,
  tool: Search,
  request: MessageCircleQuestion,
};

export function ToolIcon({ name }: { name: string }) {
  const Icon = icons[name.split("_")[0] ?? ""] ?? Wrench;
  return (
    <span class="tool-icon">
      <Icon />
    </span>
  );
}

/** A tool's name in the owner's language, or the daemon's English words for it. */
export const toolTitle = (name: string, english: string): string => translated(`tool.${name}`) ?? english;

export const riskNames: Record<Risk, Phrase> = { safe: "Safe", write: "Sensitive", danger: "Danger" };

export const RiskBadge = ({ risk }: { risk: Risk }) => <span class={`badge ${risk}`}>{t(riskNames[risk])}</span>;

const sourceNames: Record<string, Phrase> = { page: "The page", cli: "Command line", api: "A script" };

export function sourceName(source: string): string {
  const phrase = sourceNames[source];
  return phrase ? t(phrase) : source;
}

/** Named values, each shown whole. */
export function Facts({ facts }: { facts: { name: string; value: string }[] }) {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(({ name, value }) => (
        <div key={name} class={value.length > 40 || value.includes("\n") ? "long" : undefined}>
          <dt>{translated(`field.${name}`) ?? name.replaceAll("_", " ")}</dt>
          <dd data-name={name}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Any JSON value as facts. */
export function factsOf(value: unknown): { name: string; value: string }[] {
  const entries = typeof value === "object" ? Object.entries(value ?? {}) : [["value", value] as const];
  return entries.map(([name, item]) => ({ name, value: typeof item === "string" ? item : JSON.stringify(item) }));
}
