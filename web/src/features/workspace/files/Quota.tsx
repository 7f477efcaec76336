import { api, body } from "../../../api/client";
import { useLoad } from "../../../ui/async";
import { count, roomUsed } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { changes } from "../changes";
import { transfers } from "./transfers";

/** How much of the workspace's room is used. Measuring walks every file, so it waits for uploads to end. */
export function Quota() {
  const busy = transfers.value.some(({ error }) => !error.value);
  const { data } = useLoad(() => body(api.GET("/api/workspace")), [busy || changes.value]);
  if (!data) return null;
  const share = Math.min(1, data.size / data.max_total);
  return (
    <div class={share >= 0.9 ? "quota low" : "quota"}>
      <div class="spread">
        <small>{roomUsed(data.size, data.max_total)}</small>
        <small>{t("Files: {count}", { count: count(data.files) })}</small>
      </div>
      <progress value={share} aria-label={t("Room used")} />
    </div>
  );
}
