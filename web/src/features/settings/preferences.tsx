import { changeSettings, settings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Choice, Section } from "../../ui/controls";
import { language, setLanguage, t } from "../../ui/i18n";
import { setTheme, theme } from "../../ui/theme";
import { FingerprintSwitch } from "./phone";
import { asNumber, SavedField } from "./SavedField";

export function Mode() {
  const action = useAction();
  return (
    <>
      <Choice
        label={t("Mode")}
        look="rows"
        value={settings.value?.permissions?.mode}
        options={[
          { value: "approve", label: t("Ask first"), hint: t("Asks before anything sensitive or dangerous.") },
          {
            value: "auto",
            label: t("Auto"),
            hint: t("Asks only before danger. Reads your texts and writes files freely."),
          },
          { value: "chat", label: t("Chat only"), hint: t("No tools at all.") },
        ]}
        onChange={(mode) => action.run(() => changeSettings({ permissions: { mode } }))}
      />
      <Failure error={action.error} />
      <FingerprintSwitch />
      <SavedField
        label={t("Seconds to answer a card")}
        hint={t("Silence is a denial.")}
        kind="numeric"
        saved={settings.value?.server?.approval_timeout}
        change={(text) => ({ server: { approval_timeout: asNumber(text) } })}
      />
      <SavedField
        label={t("Steps in one turn")}
        hint={t("After that, Joey stops and sums up.")}
        kind="numeric"
        saved={settings.value?.agent?.max_steps}
        change={(text) => ({ agent: { max_steps: asNumber(text) } })}
      />
    </>
  );
}

export function Appearance() {
  const action = useAction();
  return (
    <>
      <Section title={t("Theme")}>
        <Choice
          label={t("Theme")}
          look="segments"
          value={theme.value}
          options={[
            { value: "auto", label: t("System") },
            { value: "light", label: t("Light") },
            { value: "dark", label: t("Dark") },
          ]}
          onChange={setTheme}
        />
      </Section>
      <Section title={t("Language")}>
        <Choice
          label={t("Language")}
          look="segments"
          value={language.value}
          options={[
            { value: "auto", label: t("System") },
            { value: "en", label: "English" },
            { value: "zh", label: "简体中文" },
          ]}
          onChange={(choice) => action.run(() => setLanguage(choice))}
        />
        <Failure error={action.error} />
      </Section>
    </>
  );
}
