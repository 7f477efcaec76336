import { KeyRound, SlidersHorizontal, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Empty, Field, Form, IconButton, Section, Sheet } from "../../ui/controls";
import { moment } from "../../ui/format";
import { type Phrase, t } from "../../ui/i18n";
import { toolTitle } from "../../ui/tools";
import { asNumber } from "./SavedField";
import { loadToolsAndGrants } from "./Tools";

type Grant = Schemas["Grant"];

export const effects: Record<Grant["effect"], [Phrase, string]> = {
  allow: ["Allowed", "safe"],
  ask: ["Always asks", "write"],
  deny: ["Never allowed", "danger"],
};

const reaches: Record<NonNullable<Grant["pattern"]> | "exact", Phrase> = {
  exact: "only {subject}",
  prefix: "starts with {subject}",
  regex: "matches {subject}",
};

function conditions(grant: Grant): string {
  return [
    grant.session_id ? t("In one conversation") : t("Everywhere"),
    grant.pins_code && t("while the workspace's code is unchanged"),
    grant.daily_limit && t("{used} of {limit} used today", { used: grant.used_today, limit: grant.daily_limit }),
    grant.expires_at && t("until {time}", { time: moment(grant.expires_at) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A time as a datetime-local input holds it. */
function localInput(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function Limits({ grant, onClose }: { grant: Grant; onClose(): void }) {
  const [daily, setDaily] = useState(String(grant.daily_limit ?? ""));
  const [until, setUntil] = useState(grant.expires_at ? localInput(grant.expires_at) : "");
  const action = useAction();
  const save = () =>
    action.run(async () => {
      const limits = { daily_limit: asNumber(daily), expires_at: until ? new Date(until).toISOString() : undefined };
      await api.PUT("/api/grants/{id}/limits", { ...byId(grant.id), body: limits });
      onClose();
    });
  return (
    <Sheet title={t("Limits")} onClose={onClose}>
      <Form onSubmit={save}>
        <Field label={t("Uses a day")} placeholder={t("No limit")} kind="numeric" value={daily} onInput={setDaily} />
        <Field label={t("Expires")} kind="datetime-local" value={until} onInput={setUntil} />
        <Failure error={action.error} />
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Save")}
        </button>
      </Form>
    </Sheet>
  );
}

interface GrantListProps {
  grants: Grant[];
  /** Names a grant's tool, where the list has more than one. */
  title?(tool: string): string;
  /** They came with an import, and do nothing yet. */
  off?: boolean;
  onChange(): void;
}

export function GrantList({ grants, title, off, onChange }: GrantListProps) {
  const [editing, setEditing] = useState<Grant>();
  const action = useAction();
  const revoke = (id: string) => action.run(() => api.DELETE("/api/grants/{id}", byId(id)).then(onChange));
  const switchOn = (id: string) => action.run(() => api.POST("/api/grants/{id}/on", byId(id)).then(onChange));
  function stopEditing() {
    setEditing(undefined);
    onChange();
  }
  return (
    <>
      <Failure error={action.error} />
      <ul class="group">
        {grants.map((grant) => (
          <li key={grant.id} class="row">
            <span class="grow">
              {!off && <span class={`badge ${effects[grant.effect][1]}`}>{t(effects[grant.effect][0])}</span>}
              {title && <span class="block">{title(grant.tool)}</span>}
              {grant.subject && (
                <code class="block subject">{t(reaches[grant.pattern ?? "exact"], { subject: grant.subject })}</code>
              )}
              <small>{conditions(grant)}</small>
            </span>
            {off && (
              <button type="button" class="button" disabled={action.busy} onClick={() => switchOn(grant.id)}>
                {t("Allow")}
              </button>
            )}
            {grant.effect === "allow" && !off && (
              <IconButton icon={SlidersHorizontal} label={t("Limits")} onClick={() => setEditing(grant)} />
            )}
            <IconButton icon={Trash2} label={t("Revoke")} onClick={() => revoke(grant.id)} />
          </li>
        ))}
      </ul>
      {editing && <Limits grant={editing} onClose={stopEditing} />}
    </>
  );
}

const loadAll = () => Promise.all([loadToolsAndGrants(), body(api.GET("/api/grants/off"))]);

export function Grants() {
  const load = useLoad(loadAll);
  return (
    <Loaded from={load}>
      {([[tools, { items }], off]) => {
        const title = (tool: string) => toolTitle(tool, tools.items.find(({ name }) => name === tool)?.title ?? tool);
        if (items.length + off.items.length === 0) {
          return <Empty icon={KeyRound}>{t("When you give a card a lasting answer, it is listed here.")}</Empty>;
        }
        return (
          <>
            {items.length > 0 && <GrantList grants={items} title={title} onChange={load.reload} />}
            {off.items.length > 0 && (
              <Section
                title={t("Imported, and switched off")}
                hint={t("Each would let Joey act without asking. Allow only those that you know.")}
              >
                <GrantList grants={off.items} title={title} off onChange={load.reload} />
              </Section>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
