import { CircleAlert, Info, Upload, X } from "lucide-preact";
import { ApiError } from "../../api/client";
import { Explanation } from "../../ui/async";
import { IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { rewordedNote } from "../../ui/results/knowledge";
import { type Arrival, arrivals, dismiss } from "./arriving";

function State({ name, share, outcome: { value: outcome } }: Arrival) {
  if (outcome instanceof ApiError) {
    return (
      <small role="alert">
        {outcome.code === "offline" ? (
          t("The transfer broke off.")
        ) : (
          <Explanation code={outcome.code} message={outcome.message} />
        )}
      </small>
    );
  }
  if (outcome) {
    return (
      <small role="status">
        {outcome.duplicate
          ? t("“{title}” has the same content, so nothing was added.", { title: outcome.title })
          : rewordedNote(outcome.note ?? "")}
      </small>
    );
  }
  if (share.value === 1) return <progress key="reading" aria-label={t("Reading {name}", { name })} />;
  return <progress value={share.value} aria-label={t("Uploading {name}", { name })} />;
}

export function Arrivals() {
  if (arrivals.value.length === 0) return null;
  return (
    <ul class="group arrivals" aria-label={t("Transfers")}>
      {arrivals.value.map((arrival) => {
        const { name, outcome } = arrival;
        const failed = outcome.value instanceof ApiError;
        return (
          <li key={arrival} class={failed ? "row failed" : "row"}>
            {failed ? <CircleAlert /> : outcome.value ? <Info /> : <Upload />}
            <span class="grow">
              <span class="one-line">{name}</span>
              <State {...arrival} />
            </span>
            <IconButton
              icon={X}
              label={t(outcome.value ? "Dismiss {name}" : "Stop {name}", { name })}
              onClick={() => dismiss(arrival)}
            />
          </li>
        );
      })}
    </ul>
  );
}
