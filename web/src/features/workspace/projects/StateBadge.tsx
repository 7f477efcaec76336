import { t } from "../../../ui/i18n";
import type { Project } from "./project";

export function StateBadge({ project: { state, lan } }: { project: Project }) {
  if (state === "stopped") return null;
  if (state === "ended") return <span class="badge danger">{t("Command ended")}</span>;
  if (state === "starting") return <span class="badge write">{t("Starting up")}</span>;
  return lan ? <span class="badge write">{t("On the LAN")}</span> : <span class="badge safe">{t("Serving")}</span>;
}
