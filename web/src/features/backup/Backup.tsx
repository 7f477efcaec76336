import { Screen } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { Held } from "./Held";
import { Export, Make } from "./Make";
import { Restore } from "./Restore";
import "./backup.css";

export const Backup = () => (
  <Screen title={t("Backup")} back="#/hub">
    <Make />
    <Restore />
    <Held />
    <Export />
  </Screen>
);
