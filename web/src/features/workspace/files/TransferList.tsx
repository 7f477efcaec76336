import { CircleAlert, Download, RotateCw, Upload, X } from "lucide-preact";
import { Explanation } from "../../../ui/async";
import { IconButton } from "../../../ui/controls";
import { count } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { attempt, drop, type Transfer, transfers } from "./transfers";

const SHOWN = 3;

function Item({ transfer }: { transfer: Transfer }) {
  const { name, up, progress } = transfer;
  const error = transfer.error.value;
  return (
    <li class={error && "failed"}>
      {error ? <CircleAlert /> : up ? <Upload /> : <Download />}
      <span class="grow">
        <span class="one-line">{name}</span>
        {!error && (
          <progress value={progress.value} aria-label={t(up ? "Uploading {name}" : "Downloading {name}", { name })} />
        )}
        {error && (
          <small role="alert">
            {error.code === "offline" ? (
              t("The transfer broke off.")
            ) : (
              <Explanation code={error.code} message={error.message} />
            )}
          </small>
        )}
      </span>
      {error && error.code !== "page" && (
        <IconButton icon={RotateCw} label={t("Retry")} onClick={() => attempt(transfer)} />
      )}
      <IconButton
        icon={X}
        label={t(error ? "Remove {name}" : "Stop {name}", { name })}
        onClick={() => drop([transfer])}
      />
    </li>
  );
}

export function TransferList() {
  const all = transfers.value;
  if (all.length === 0) return null;
  const failed = all.filter(({ error }) => error.value);
  const going = all.filter(({ error }) => !error.value);
  const shown = [...going.slice(0, SHOWN), ...failed.slice(0, SHOWN)];
  return (
    <ul class="transfers" aria-label={t("Transfers")}>
      {shown.map((transfer) => (
        <Item key={transfer} transfer={transfer} />
      ))}
      {all.length > shown.length && (
        <li>
          <small class="grow">{t("{count} more", { count: count(all.length - shown.length) })}</small>
          {failed.length > 1 && (
            <button type="button" class="button quiet small" onClick={() => failed.forEach(attempt)}>
              {t("Retry all")}
            </button>
          )}
          <button type="button" class="button quiet small" onClick={() => drop(all)}>
            {t("Cancel all")}
          </button>
        </li>
      )}
    </ul>
  );
}
