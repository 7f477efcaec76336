import { CircleAlert, ClipboardList } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Schemas } from "../../../api/client";
import { settings } from "../../../api/settings";
import { Failure, useAction } from "../../../ui/async";
import { t } from "../../../ui/i18n";
import { Markdown } from "../../../ui/Markdown";
import { Reason, useArmed } from "../../../ui/request";
import { TouchSensor } from "../../../ui/TouchSensor";
import { factsOf, RiskBadge, toolTitle } from "../../../ui/tools";
import { WholeCall } from "../../../ui/WholeCall";
import { startTurn } from "../send";
import { PlanEditor } from "./PlanEditor";
import "./plan.css";

function Call({ call, position }: { call: Schemas["PlanCall"]; position: number }) {
  return (
    <li class="stack tight">
      <div class="spread">
        <h3 class="grow">{`${position}. ${toolTitle(call.name, call.summary || call.name)}`}</h3>
        {call.risk && <RiskBadge risk={call.risk} />}
      </div>
      <WholeCall
        tool={call.name}
        summary={call.summary}
        fields={call.problem ? factsOf(call.input) : call.fields}
        diff={call.diff}
        danger={call.risk === "danger"}
      />
      {call.problem && (
        <p class="callout bad">
          <CircleAlert />
          <span class="explanation">
            {t("This call cannot run as planned. Approving stops before it.")}
            <small lang="en">{call.problem}</small>
          </span>
        </p>
      )}
    </li>
  );
}

interface Props {
  plan: Schemas["Plan"];
  sessionId: string;
  onApproved(): void;
}

/** A plan that waits. Approving it is consent to each call, so each is shown as its own card would show it. */
export function PlanCard({ plan, sessionId, onApproved }: Props) {
  const [editing, setEditing] = useState(false);
  const card = useRef<HTMLElement>(null);
  const armed = useArmed();
  const approving = useAction();
  const changing = useAction();
  // It is shown from its top, with the keyboard away, so that the buttons never show without the calls.
  useEffect(() => {
    if (matchMedia("(pointer: coarse)").matches) (document.activeElement as HTMLElement | null)?.blur();
    card.current?.scrollIntoView({ block: "start" });
  }, [editing]);

  const params = { path: { id: sessionId, plan: plan.id } };
  const approve = () =>
    approving.run(async () => {
      await startTurn((options) => api.POST("/api/sessions/{id}/plans/{plan}/approve", { params, ...options }));
      onApproved();
    });
  const discard = () => changing.run(() => api.DELETE("/api/sessions/{id}/plans/{plan}", { params }));
  const save = (body: Schemas["PlanEdit"]) => api.PUT("/api/sessions/{id}/plans/{plan}", { params, body });

  const risk = (["danger", "write"] as const).find((tier) =>
    plan.calls.some((call) => call.risk === tier && !call.problem),
  );
  const busy = !armed || approving.busy || changing.busy;
  return (
    <section ref={card} class={`request plan ${risk ?? "safe"}`} aria-label={t("Plan")}>
      <div class="stack">
        <header>
          <span class="tool-icon">
            <ClipboardList />
          </span>
          <div class="grow">
            <h2>{t(editing ? "Edit Plan" : "Plan")}</h2>
            <small>{t("Nothing has run yet.")}</small>
          </div>
        </header>
        {editing ? (
          <PlanEditor plan={plan} onSave={save} onCancel={() => setEditing(false)} />
        ) : (
          <>
            {plan.steps && <Markdown text={plan.steps} />}
            <ul class="calls">
              {plan.calls.map((call, index) => (
                <Call key={index} call={call} position={index + 1} />
              ))}
            </ul>
            {plan.outside && (
              <Reason
                code="outside"
                text={`This conversation has read ${plan.outside}, which could be steering the model. Check that you asked for this.`}
              />
            )}
            <small>
              {t(
                plan.calls.length > 0
                  ? "Approving runs exactly these calls, in order. Anything else asks as usual."
                  : "This plan has no calls yet. Each will ask as usual.",
              )}
            </small>
            {approving.busy && risk === "danger" && settings.value?.permissions?.fingerprint && <TouchSensor />}
            <Failure error={approving.error ?? changing.error} show />
            <button type="button" class="button primary" disabled={busy} onClick={approve}>
              {t("Approve & Execute")}
            </button>
            <div class="pair">
              <button type="button" class="button" disabled={!armed || changing.busy} onClick={discard}>
                {t("Discard")}
              </button>
              <button type="button" class="button" disabled={busy} onClick={() => setEditing(true)}>
                {t("Edit Plan")}
              </button>
            </div>
          </>
        )}
      </div>
    </section>
  );
}
