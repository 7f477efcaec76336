import { api, body, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Choice, Section } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Risk, riskNames, ToolIcon, toolTitle } from "../../ui/tools";

type Rule = Schemas["Grant"]["effect"] | "default";

const tiers: [Risk, Phrase][] = [
  ["danger", "Cannot be taken back, or runs code. Allowed only for one recipient, path or command at a time."],
  ["write", "Changes something, or shows private data to the model."],
  ["safe", "Harmless and local. Runs without asking."],
];

const rules: [Rule, Phrase][] = [
  ["default", "Default"],
  ["allow", "Allow"],
  ["ask", "Ask"],
  ["deny", "Deny"],
];

export const loadToolsAndGrants = () => Promise.all([body(api.GET("/api/tools")), body(api.GET("/api/grants"))]);

function ToolRow({ tool, grants, onChange }: { tool: Schemas["Tool"]; grants: Schemas["Grant"][]; onChange(): void }) {
  const action = useAction();
  const effects = grants.filter((g) => g.tool === tool.name && !g.subject && !g.session_id).map((g) => g.effect);
  const current: Rule = (["deny", "ask", "allow"] as const).find((effect) => effects.includes(effect)) ?? "default";
  const title = toolTitle(tool.name, tool.title);
  const set = (rule: Rule) =>
    action.run(async () => {
      const effect = rule === "default" ? undefined : rule;
      await api.PUT("/api/tools/{name}/rule", { params: { path: { name: tool.name } }, body: { effect } });
      onChange();
    });
  return (
    <div class="row wraps">
      <ToolIcon name={tool.name} />
      <span class="grow">
        {title}
        <small>
          <code>{tool.name}</code>
          {!tool.available && ` · ${t("Not available on this device")}`}
        </small>
      </span>
      <Choice
        label={title}
        look="segments"
        value={current}
        options={rules
          .filter(([rule]) => rule !== "allow" || tool.risk !== "danger")
          .map(([value, label]) => ({ value, label: t(label) }))}
        onChange={set}
      />
      <Failure error={action.error} />
    </div>
  );
}

export function Tools() {
  const load = useLoad(loadToolsAndGrants);
  return (
    <Loaded from={load}>
      {([tools, grants]) =>
        tiers.map(([risk, hint]) => (
          <Section key={risk} title={t(riskNames[risk])} hint={t(hint)}>
            <div class="group">
              {tools.items
                .filter((tool) => tool.risk === risk)
                .map((tool) => (
                  <ToolRow key={tool.name} tool={tool} grants={grants.items} onChange={load.reload} />
                ))}
            </div>
          </Section>
        ))
      }
    </Loaded>
  );
}
