import { CircleAlert, ShieldAlert, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Explanation, Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Confirm } from "../../ui/Confirm";
import { IconButton, Screen, Sheet } from "../../ui/controls";
import { t, translated } from "../../ui/i18n";
import { skillLink } from "../../ui/results/skills";
import { redirect } from "../../ui/route";
import { visible } from "../../ui/visible";
import { Content } from "./Content";
import { type Bundle, byName, listLink } from "./place";

function originOf({ origin }: Bundle): string {
  if (!origin) return t("Copied into the skills folder");
  if (origin === "owner") return t("Written or edited by you");
  return origin === "agent" ? t("Saved by Joey") : t("Installed from {origin}", { origin: visible(origin) });
}

function whyWaiting({ outside }: Bundle): string {
  if (!outside) return t("It came with an import, and stays off until you have read it and switched it on.");
  return t("Joey saved this after reading {outside}. It is in no prompt until you have read it and accepted it.", {
    outside: translated(`outside.${outside}`) ?? visible(outside),
  });
}

function Details({ bundle, onChange }: { bundle: Bundle; onChange(): void }) {
  const { name, description, on, waiting = false, problem, hash } = bundle;
  const action = useAction();
  const turn = (on: boolean) =>
    action.run(() => api.PATCH("/api/skills/{name}", { ...byName(name), body: { on, hash } }).finally(onChange));
  const failure = <Failure error={action.error} show />;
  return (
    <div class="stack">
      <div>
        <p class="words">{description}</p>
        <small>{originOf(bundle)}</small>
      </div>
      {problem && (
        <p class="callout bad">
          <CircleAlert />
          <Explanation code={bundle.problem_code} message={problem} />
        </p>
      )}
      {waiting && (
        <p class="callout warn">
          <ShieldAlert />
          {whyWaiting(bundle)}
        </p>
      )}
      {!waiting && !problem && (
        <div class="group">
          <label class="row">
            <span class="grow">
              {t("Joey may use it")}
              <small>{t("It grants no permission.")}</small>
            </span>
            <input type="checkbox" class="switch" checked={on} onChange={() => turn(!on)} />
          </label>
        </div>
      )}
      {!waiting && failure}
      <Content
        bundle={bundle}
        reviewing={waiting || Boolean(problem)}
        editLink={(path) => `${skillLink(name)}&edit=${encodeURIComponent(path)}`}
      />
      {waiting && failure}
      {waiting && !problem && (
        <button type="button" class="button primary" disabled={action.busy} onClick={() => turn(true)}>
          {t("Accept and switch on")}
        </button>
      )}
    </div>
  );
}

function Deleting({ name, onClose }: { name: string; onClose(): void }) {
  const action = useAction();
  const remove = () => api.DELETE("/api/skills/{name}", byName(name)).then(() => redirect(listLink));
  return (
    <Sheet title={t("Delete this skill?")} onClose={onClose}>
      <p>{t("{name} goes for good, with all its files.", { name: visible(name) })}</p>
      <Failure error={action.error} show />
      <Confirm busy={action.busy} onCancel={onClose} onConfirm={() => action.run(remove)} />
    </Sheet>
  );
}

export function SkillPage({ name }: { name: string }) {
  const load = useLoad(() => body(api.GET("/api/skills/{name}", byName(name))));
  const [deleting, setDeleting] = useState(false);
  const actions = load.data && <IconButton icon={Trash2} label={t("Delete")} onClick={() => setDeleting(true)} />;
  return (
    <Screen title={name} back={listLink} actions={actions}>
      <Loaded from={load}>{(bundle) => <Details bundle={bundle} onChange={load.reload} />}</Loaded>
      {deleting && <Deleting name={name} onClose={() => setDeleting(false)} />}
    </Screen>
  );
}
