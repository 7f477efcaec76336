import { PowerOff, X } from "lucide-preact";
import { dismissItem, inboxOf } from "../../api/inbox";
import { useAction } from "../../ui/async";
import { IconButton } from "../../ui/controls";
import { duration } from "../../ui/format";
import { t } from "../../ui/i18n";

/** News of the latest kill. Dismissing it dismisses the earlier ones too. */
export function Downtime() {
  const action = useAction();
  const items = inboxOf("downtime");
  if (!items[0]) return null;
  const { seconds = 1, at_most } = items[0].details;
  const time = duration(seconds * 1000);
  return (
    <div class="banner news" role="status">
      <a class="grow" href="#/hub/doctor">
        <PowerOff />
        <span>
          {t(at_most ? "Joey was down for up to {time}." : "Joey was down for {time}.", { time })}{" "}
          <u>{t("See the Doctor")}</u>
        </span>
      </a>
      <IconButton
        icon={X}
        label={t("Dismiss")}
        onClick={() => action.run(() => Promise.all(items.map(({ id }) => dismissItem(id))))}
      />
    </div>
  );
}
