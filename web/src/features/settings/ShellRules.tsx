import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { Explanation, Failure, Loaded, reveal, useAction, useLoad } from "../../ui/async";
import { Choice, Field, Form, Section, Sheet } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { effects, GrantList } from "./Grants";

type Effect = Schemas["Grant"]["effect"];
type Pattern = NonNullable<Schemas["Grant"]["pattern"]>;
type Ruling = Schemas["Ruling"];

const outcomes: Record<Schemas["RuleTrial"]["outcome"], Phrase> = {
  runs: "It would run without asking.",
  runs_unless_marked:
    "It would run without asking, until the conversation has read outside text or a command's output.",
  asks: "It would ask you first.",
  always_asks: "It would ask every time: it could reach the phone or Joey, or Joey cannot tell what it runs.",
  denied: "It would be denied.",
  refused: "It is refused, whatever the rules say.",
};

const obstacles: Record<NonNullable<Ruling["obstacle"]>, Phrase> = {
  not_plain: "A rule allows only plain words: no variables, wildcards, loops or writing to files.",
  runs_code: "No rule allows a program that runs code.",
  background: "No rule allows a command in the background.",
  leaves_workspace: "It names a place that is closed or outside the workspace, and the rule does not spell it out.",
  code_changed:
    "Git needs a rule that names it, added since its settings last changed, and nothing beside it that writes.",
  used_up: "The rule is used up for today.",
};

function reach(effect: Effect, pattern: Pattern): Phrase {
  if (pattern === "prefix") return "The first words of a command.";
  return effect === "allow" ? "It must match the whole command." : "It may match any part of a command.";
}

function NewRule({ onClose }: { onClose(): void }) {
  const [effect, setEffect] = useState<Effect>("allow");
  const [pattern, setPattern] = useState<Pattern>("prefix");
  const [subject, setSubject] = useState("");
  const action = useAction();
  const save = () =>
    action.run(() => api.POST("/api/grants", { body: { tool: "shell_exec", effect, pattern, subject } }).then(onClose));
  return (
    <Sheet title={t("Add a rule")} onClose={onClose}>
      <Form onSubmit={save}>
        <Choice
          label={t("What the rule does")}
          look="segments"
          value={effect}
          options={[
            { value: "allow", label: t("Allow") },
            { value: "ask", label: t("Ask") },
            { value: "deny", label: t("Deny") },
          ]}
          onChange={setEffect}
        />
        <Choice
          label={t("How it matches")}
          look="segments"
          value={pattern}
          options={[
            { value: "prefix", label: t("Prefix") },
            { value: "regex", label: t("Regular expression") },
          ]}
          onChange={setPattern}
        />
        <Field
          label={t("Pattern")}
          hint={t(reach(effect, pattern))}
          placeholder={pattern === "prefix" ? "git status" : "git (log|diff)( .*)?"}
          value={subject}
          onInput={setSubject}
        />
        <Failure error={action.error} />
        <button type="submit" class="button primary" disabled={!subject.trim() || action.busy}>
          {t("Save")}
        </button>
      </Form>
    </Sheet>
  );
}

function why({ rule, maybe, obstacle }: Ruling): string {
  if (obstacle) return t(obstacles[obstacle]);
  if (!rule) return t("No rule matches.");
  return maybe ? t("Its hidden words could match the rule {rule}", { rule }) : t("By the rule {rule}", { rule });
}

/** What the gate would do with a command. It is tried again whenever the rules change. */
function Trial({ command, rules }: { command: string; rules: unknown }) {
  const load = useLoad(() => body(api.POST("/api/commands/try", { body: { command } })), [rules]);
  return (
    <Loaded from={load}>
      {({ outcome, code, message, commands }) => (
        <ul class="group" ref={reveal}>
          <li class="row">
            <span class="grow" role="status">
              <strong class="block">{t(outcomes[outcome])}</strong>
              {message && code !== "denied_by_rule" && <Explanation code={code} message={message} />}
            </span>
          </li>
          {commands.map((ruling, index) => (
            <li key={index} class="row">
              <span class="grow">
                <code class="block subject">{ruling.command}</code>
                <small>{why(ruling)}</small>
              </span>
              {ruling.effect && (
                <span class={`badge ${effects[ruling.effect][1]}`}>{t(effects[ruling.effect][0])}</span>
              )}
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

export function ShellRules() {
  const [adding, setAdding] = useState(false);
  const [command, setCommand] = useState("");
  const [tried, setTried] = useState<string>();
  const load = useLoad(() => body(api.GET("/api/grants")), [adding]);
  return (
    <Section
      title={t("Shell rules")}
      hint={t("Each command in a line is matched by itself. Deny outranks ask, and ask outranks allow.")}
    >
      <div class="stack">
        <Loaded from={load}>
          {({ items }) => {
            const rules = items.filter((grant) => grant.pattern);
            if (rules.length === 0) return <p class="hint">{t("There are no rules yet.")}</p>;
            return <GrantList grants={rules} onChange={load.reload} />;
          }}
        </Loaded>
        <button type="button" class="button" onClick={() => setAdding(true)}>
          <Plus />
          {t("Add a rule")}
        </button>
        <Form class="inline-form" onSubmit={() => setTried(command)}>
          <Field label={t("Try a command, without running it")} value={command} onInput={setCommand} />
          <button type="submit" class="button" disabled={!command.trim()}>
            {t("Try")}
          </button>
        </Form>
        {tried === command && <Trial command={command} rules={load.data} />}
      </div>
      {adding && <NewRule onClose={() => setAdding(false)} />}
    </Section>
  );
}
