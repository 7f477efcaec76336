import { useState } from "preact/hooks";
import { api, byId, type Schemas } from "../../api/client";
import { settings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { type Phrase, t } from "../../ui/i18n";
import { Reason, useArmed } from "../../ui/request";
import { TouchSensor } from "../../ui/TouchSensor";
import { RiskBadge, sourceName, ToolIcon, toolTitle } from "../../ui/tools";
import { WholeCall } from "../../ui/WholeCall";
import { Countdown } from "./Countdown";
import { type Card, dismiss } from "./waiting";

type Decision = Schemas["Answer"]["decision"];

const LONGEST_SUBJECT = 60;

const lasting: [Decision, Phrase][] = [
  ["allow_session", "Allow in chat"],
  ["allow_always", "Always allow"],
  ["deny_always", "Block this tool"],
];

function reach({ subjects, answers }: Card): string {
  if (!answers.includes("allow_always")) return t("For the future");
  if (subjects.length === 0) return t("For the future: any use of this tool");
  const subject = subjects.join(", ");
  if (subject.length > LONGEST_SUBJECT) return t("For the future: only exactly this");
  return t("For the future: only {subject}", { subject });
}

export function ApprovalCard({ card }: { card: Card }) {
  const armed = useArmed();
  const [given, setGiven] = useState<Decision>();
  const action = useAction();
  const sensing =
    action.busy && given?.startsWith("allow") && card.risk === "danger" && settings.value?.permissions?.fingerprint;

  const answer = (decision: Decision, label: string, look: string) => (
    <button
      key={decision}
      type="button"
      class={`button ${look}`}
      disabled={!armed || (action.busy && !(sensing && decision === "deny"))}
      onClick={() =>
        action.run(async () => {
          setGiven(decision);
          await api.POST("/api/approvals/{id}", { ...byId(card.id), body: { decision } });
          dismiss(card.id);
        })
      }
    >
      {label}
    </button>
  );

  const [first] = card.calls;
  const several = card.calls.length > 1;
  const title = toolTitle(card.name, several || card.risk === "danger" || !first ? card.title : first.summary);
  return (
    <section class={`request ${card.risk}`} aria-label={t("Joey asks first")}>
      <div class="stack">
        <header>
          <ToolIcon name={card.name} />
          <div class="grow">
            <h2>{several ? `${title} × ${card.calls.length}` : title}</h2>
            <div class="spread">
              <RiskBadge risk={card.risk} />
              {card.source !== "page" && <small class="grow">{sourceName(card.source)}</small>}
              <Countdown until={card.expires_at} />
            </div>
          </div>
        </header>
        {card.calls.map((call) => (
          <WholeCall
            key={call.id}
            tool={card.name}
            summary={call.summary === title ? "" : call.summary}
            fields={call.fields}
            diff={call.diff}
            danger={card.risk === "danger"}
          />
        ))}
        {card.reasons.map((reason) => (
          <Reason key={reason.code} {...reason} />
        ))}
        {sensing && <TouchSensor />}
        <Failure error={action.error} show />
        <div class="pair">
          {answer("deny", t("Deny"), "")}
          {answer(
            "allow_once",
            several ? t("Allow all {count}", { count: card.calls.length }) : t("Allow once"),
            "primary",
          )}
        </div>
      </div>
      <footer>
        <small>{reach(card)}</small>
        <div>
          {lasting.map(
            ([decision, label]) => card.answers.includes(decision) && answer(decision, t(label), "quiet small"),
          )}
        </div>
      </footer>
    </section>
  );
}
