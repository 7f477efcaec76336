import { RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { Failure, Spinner, useAction } from "../../ui/async";
import { type Check, CheckRow } from "../../ui/checks";
import { reworded, t } from "../../ui/i18n";
import type { Examination } from "./examination";

function Mendable({ check, fix }: { check: Check; fix: Examination["fix"] }) {
  const action = useAction();
  const [asked, setAsked] = useState(false);
  const mend = () =>
    action.run(async () => {
      setAsked(false);
      await fix(check.id);
      setAsked(check.repair === "asks");
    });
  const button = check.repair && (
    <button type="button" class="button small" disabled={action.busy} onClick={mend}>
      {action.busy && <Spinner />}
      {check.repair === "installs" ? reworded("Install") : t(check.repair === "asks" ? "Ask Android" : "Fix")}
    </button>
  );
  // The list of packages follows the words about it, and the button stands for the command.
  const shown = check.packages && button ? { ...check, fix: undefined } : check;
  return (
    <CheckRow check={shown} button={button}>
      {check.packages && <code>{check.packages.join(", ")}</code>}
      {action.busy && check.repair === "installs" && (
        <p class="callout good" role="status">
          {reworded("This can take several minutes. It goes on if you leave.")}
        </p>
      )}
      <Failure error={action.error} />
      {asked && (
        <p class="callout good" role="status">
          {t("Answer Android on the phone, then come back.")}{" "}
          {/* Without a shell, Joey learns of a permission only by asking for it. */}
          {!check.unconfirmed && t("If this stays as it is, ask once more.")}
        </p>
      )}
    </CheckRow>
  );
}

/** Checks, each with the button that mends it. */
export function Checks({ checks, fix }: { checks: Check[]; fix: Examination["fix"] }) {
  return (
    <ul class="group">
      {checks.map((check) => (
        <Mendable key={check.id} check={check} fix={fix} />
      ))}
    </ul>
  );
}

export function CheckAgain({ examination: { checking, reload } }: { examination: Examination }) {
  return (
    <button type="button" class="button" onClick={reload}>
      {checking ? <Spinner /> : <RotateCw />}
      {t("Check again")}
    </button>
  );
}
