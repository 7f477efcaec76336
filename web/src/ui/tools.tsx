import type { Schemas } from "../api/client";
import { bytes, count, moment } from "./format";
import { Highlighted } from "./Highlighted";
import { type Phrase, reworded, t, translated } from "./i18n";
import { iconOf } from "./icons";

export type Risk = Schemas["Tool"]["risk"];

export function ToolIcon({ name }: { name: string }) {
  const Icon = iconOf(name);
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

const sourceNames: Record<string, Phrase> = {
  page: "The page",
  cli: "Command line",
  api: "A script",
  notification: "A notification",
};

export function sourceName(source: string): string {
  const phrase = sourceNames[source];
  return phrase ? t(phrase) : source;
}

const ABBREVIATIONS = /\b(id|ip|iso|sdk|sim|url)\b/g;

/** The name of an argument, or of a part of a result. One tool may mean something else by it. */
export const fieldName = (name: string, tool?: string): string =>
  translated(`field.${tool}.${name}`) ??
  translated(`field.${name}`) ??
  name.replaceAll("_", " ").replace(ABBREVIATIONS, (word) => word.toUpperCase());

/** A value in the owner's language, where the daemon words it or the field has a fixed few. */
export function fieldValue(name: string, value: string): string {
  if (name === "path" && value === ".") return t("the workspace");
  if (name === "taken") return moment(value);
  return name === "files" ? reworded(value) : (translated(`value.${name}.${value}`) ?? value);
}

/** The arguments that hold a file's text. */
export const TEXT_FIELDS = ["content", "old", "new"];
const CODE_FIELDS = ["path", "pattern", ...TEXT_FIELDS];

function languageOf(field: string, tool = ""): string | undefined {
  if (field === "command" || field === "run") return "bash";
  return field === "code" && /^(python|skill)_/.test(tool) ? "python" : undefined;
}

const TALL = { lines: 12, characters: 600 };

function Fact({ name, value, whole, tool }: Schemas["Field"] & Omit<FactsProps, "facts">) {
  const lines = value.trimEnd().split("\n").length;
  const tall = lines > TALL.lines || value.length > TALL.characters;
  const folded = tall && !whole;
  const language = languageOf(name, tool);
  const isCode = language || CODE_FIELDS.includes(name);
  return (
    <div class={value.length > 40 || lines > 1 ? "long" : undefined}>
      <dt>
        {fieldName(name, tool)}
        {tall && ` · ${t("lines: {count}", { count: count(lines) })} · ${bytes(new Blob([value]).size)}`}
      </dt>
      <dd class={`${isCode ? "code-like" : "words"} ${folded ? "folded" : ""}`} tabIndex={folded ? 0 : undefined}>
        {language ? <Highlighted text={value} language={language} /> : fieldValue(name, value)}
      </dd>
    </div>
  );
}

interface FactsProps {
  facts: Schemas["Field"][];
  whole?: boolean;
  tool?: string;
}

/** Named values. A tall one scrolls in a box, unless `whole` is set. */
export function Facts({ facts, ...rest }: FactsProps) {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map((fact) => (
        <Fact key={fact.name} {...fact} {...rest} />
      ))}
    </dl>
  );
}

/** Any JSON value as facts. */
export function factsOf(value: unknown): { name: string; value: string }[] {
  const entries = typeof value === "object" ? Object.entries(value ?? {}) : [["value", value] as const];
  return entries.map(([name, item]) => ({ name, value: typeof item === "string" ? item : JSON.stringify(item) }));
}
