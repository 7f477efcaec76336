import { ChevronDown, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Choice, Empty, Field } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Risk, RiskBadge, riskNames, ToolIcon, toolTitle } from "../../ui/tools";
import { byShelf, shelfOf } from "./shelves";

type Tool = Schemas["Tool"];
type Rule = Schemas["Grant"]["effect"] | "default";

const tiers: [Risk, Phrase][] = [
  ["safe", "Harmless and local. Runs without asking."],
  ["write", "Changes something, or shows private data to the model."],
  ["danger", "Cannot be taken back, or runs code. Allowed only for one recipient, path or command at a time."],
];

const rules: [Rule, Phrase][] = [
  ["default", "Default"],
  ["allow", "Allow"],
  ["ask", "Ask"],
  ["deny", "Deny"],
];

export const loadToolsAndGrants = () => Promise.all([body(api.GET("/api/tools")), body(api.GET("/api/grants"))]);

function ruleOf(tool: Tool, grants: Schemas["Grant"][]): Rule {
  const effects = grants.filter((g) => g.tool === tool.name && !g.subject && !g.session_id).map((g) => g.effect);
  return (["deny", "ask", "allow"] as const).find((effect) => effects.includes(effect)) ?? "default";
}

function ToolRow({ tool, rule, onChange }: { tool: Tool; rule: Rule; onChange(): void }) {
  const action = useAction();
  const title = toolTitle(tool.name, tool.title);
  const set = (chosen: Rule) =>
    action.run(async () => {
      const effect = chosen === "default" ? undefined : chosen;
      await api.PUT("/api/tools/{name}/rule", { params: { path: { name: tool.name } }, body: { effect } });
      onChange();
    });
  return (
    <div class="row wraps">
      <span class="grow">
        {title}
        <small>
          <code>{tool.name}</code>
          {!tool.available && ` · ${t("Not available on this device")}`}
        </small>
      </span>
      <RiskBadge risk={tool.risk} />
      <Choice
        label={title}
        look="segments"
        value={rule}
        options={rules
          .filter(([value]) => value !== "allow" || tool.risk !== "danger")
          .map(([value, label]) => ({ value, label: t(label) }))}
        onChange={set}
      />
      <Failure error={action.error} />
    </div>
  );
}

interface ShelfProps {
  title: string;
  tools: Tool[];
  grants: Schemas["Grant"][];
  startOpen: boolean;
  onChange(): void;
}

function Shelf({ title, tools, grants, startOpen, onChange }: ShelfProps) {
  const [open, setOpen] = useState(startOpen);
  const ruled = tools.filter((tool) => ruleOf(tool, grants) !== "default").length;
  return (
    <section class="shelf">
      <button type="button" class="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ToolIcon name={tools[0]?.name ?? ""} />
        <span class="grow">
          {title}
          {ruled > 0 && <small>{t("{count} set by you", { count: ruled })}</small>}
        </span>
        <small>{tools.length}</small>
        <ChevronDown />
      </button>
      {open &&
        tools.map((tool) => <ToolRow key={tool.name} tool={tool} rule={ruleOf(tool, grants)} onChange={onChange} />)}
    </section>
  );
}

function fits(tool: Tool, words: string[]): boolean {
  const text = [tool.name, tool.title, toolTitle(tool.name, ""), shelfOf(tool), t(riskNames[tool.risk])]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

export function Tools() {
  const load = useLoad(loadToolsAndGrants);
  const [filter, setFilter] = useState("");
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  return (
    <Loaded from={load}>
      {([tools, grants]) => {
        const shelves = byShelf(tools.items.filter((tool) => fits(tool, words)));
        return (
          <>
            <div class="stack">
              <Field
                label={t("Search {count} tools", { count: tools.items.length })}
                value={filter}
                onInput={setFilter}
              />
              {shelves.length === 0 && <Empty icon={SearchX}>{t("No tool matches.")}</Empty>}
              <div key={words.join(" ")} class="group">
                {shelves.map(([title, found]) => (
                  <Shelf
                    key={title}
                    title={title}
                    tools={found}
                    grants={grants.items}
                    startOpen={words.length > 0}
                    onChange={load.reload}
                  />
                ))}
              </div>
            </div>
            <ul class="stack tight legend">
              {tiers.map(([risk, hint]) => (
                <li key={risk}>
                  <RiskBadge risk={risk} /> <small>{t(hint)}</small>
                </li>
              ))}
            </ul>
          </>
        );
      }}
    </Loaded>
  );
}
