import { changeSettings, settings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Choice, Section } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { TouchSensor } from "../../ui/TouchSensor";
import { SavedSwitch } from "./SavedSwitch";

export function FingerprintSwitch() {
  return (
    <SavedSwitch
      label={t("Fingerprint for danger")}
      hint={t("Allowing a danger card takes a fingerprint on the phone, as does changing this.")}
      saved={settings.value?.permissions?.fingerprint}
      change={(fingerprint) => ({ permissions: { fingerprint } })}
      meanwhile={<TouchSensor />}
    />
  );
}

export function Power() {
  const action = useAction();
  return (
    <Section
      title={t("Keep the phone awake")}
      hint={t(
        "While the phone sleeps it saves battery, but Android may pause or stop Joey. The screen stays off either way.",
      )}
    >
      <Choice
        label={t("Keep the phone awake")}
        look="rows"
        value={settings.value?.power?.wake_lock}
        options={[
          {
            value: "auto",
            label: t("When needed"),
            hint: t("During work, and while Joey waits for something, such as your other devices."),
          },
          {
            value: "saver",
            label: t("Battery saver"),
            hint: t("During work only. What Joey waits for may come late."),
          },
          {
            value: "always",
            label: t("Always"),
            hint: t("Uses the most battery. Pick it if you rely on a Termux wake lock of your own."),
          },
        ]}
        onChange={(wake_lock) => action.run(() => changeSettings({ power: { wake_lock } }))}
      />
      <Failure error={action.error} />
      <small>{t("This applies while Joey runs as a service.")}</small>
    </Section>
  );
}
