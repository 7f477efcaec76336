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
import { bytes, count } from "./format";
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

const CODE_FIELDS = ["command", "path", "content"];
const TALL = { lines: 12, characters: 600 };

function Fact({ name, value, whole }: { name: string; value: string; whole?: boolean }) {
  const lines = value.trimEnd().split("\n").length;
  const tall = lines > TALL.lines || value.length > TALL.characters;
  const folded = tall && !whole;
  const isCode = CODE_FIELDS.includes(name);
  return (
    <div class={value.length > 40 || lines > 1 ? "long" : undefined}>
      <dt>
        {translated(`field.${name}`) ?? name.replaceAll("_", " ")}
        {tall && ` · ${t("lines: {count}", { count: count(lines) })} · ${bytes(new Blob([value]).size)}`}
      </dt>
      <dd class={`${isCode ? "code-like" : "words"} ${folded ? "folded" : ""}`} tabIndex={folded ? 0 : undefined}>
        {value}
      </dd>
    </div>
  );
}

/** Named values. A tall one scrolls in a box, unless `whole` is set. */
export function Facts({ facts, whole }: { facts: { name: string; value: string }[]; whole?: boolean }) {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map((fact) => (
        <Fact key={fact.name} {...fact} whole={whole} />
      ))}
    </dl>
  );
}

/** What a call is about, for a title that was translated without it. */
export function subjectOf(input: unknown): string {
  const { to, path, command, query } = (input ?? {}) as Record<string, unknown>;
  return String(to ?? path ?? command ?? query ?? "").slice(0, 80);
}

/** Any JSON value as facts. */
export function factsOf(value: unknown): { name: string; value: string }[] {
  const entries = typeof value === "object" ? Object.entries(value ?? {}) : [["value", value] as const];
  return entries.map(([name, item]) => ({ name, value: typeof item === "string" ? item : JSON.stringify(item) }));
}
