import { CircleAlert, CircleCheck, ExternalLink, RefreshCw } from "lucide-preact";
import { Copyable, IconButton } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import type { Status } from "./project";

const onThePhone = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export function Links({ status }: { status: Status }) {
  const [local, lan] = status.links ?? [];
  const link = onThePhone ? local : lan;
  return (
    <div class="stack tight">
      {link ? (
        <a class="button primary" href={link} target="_blank" rel="noopener noreferrer">
          <ExternalLink />
          {t("Open the site")}
        </a>
      ) : (
        <p class="callout">{t("Only the phone can open it. To open it here, serve it on the LAN.")}</p>
      )}
      <Copyable text={lan ?? local ?? ""} />
      <small>{t("The link holds the key: whoever has it can open the site.")}</small>
      {status.lan && !lan && <p class="callout warn">{t("The phone is on no network, so there is no LAN link.")}</p>}
    </div>
  );
}

function finding({ checkup, health }: Status): string {
  if (checkup?.status) return t("{path} answered {status}", { path: health ?? "", status: checkup.status });
  if (!checkup?.healthy) return t("No answer on $HOST and $PORT");
  return t("No health path is set");
}

export function Health({ status, onCheck }: { status: Status; onCheck(): void }) {
  const healthy = status.checkup?.healthy;
  return (
    <div class={`row health ${healthy ? "good" : "bad"}`}>
      {healthy ? <CircleCheck /> : <CircleAlert />}
      <span class="grow" role="status">
        {healthy ? t("Healthy") : t("Not healthy")}
        <small>{finding(status)}</small>
      </span>
      <IconButton icon={RefreshCw} label={t("Check its health again")} onClick={onCheck} />
    </div>
  );
}

export function Ending({ process }: Pick<Status, "process">) {
  let text = t("The command was stopped.");
  if (process?.state === "expired") text = t("The command was stopped after a day, the longest that one may run.");
  if (process?.state === "exited")
    text = t("The command ended with exit code {code}.", { code: process.exit_code ?? 0 });
  return (
    <p class="callout bad" role="alert">
      <CircleAlert />
      {text}
    </p>
  );
}
