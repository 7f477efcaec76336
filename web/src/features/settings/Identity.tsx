import { settings } from "../../api/settings";
import { t } from "../../ui/i18n";
import { SavedField } from "./SavedField";
import { SavedSwitch } from "./SavedSwitch";

export function Identity() {
  const identity = settings.value?.identity;
  return (
    <>
      <SavedField
        label={t("Name")}
        hint={t("What the agent calls itself.")}
        placeholder="Joey"
        saved={identity?.name}
        change={(name) => ({ identity: { name } })}
      />
      <SavedField
        label={t("Personality")}
        hint={t("Up to 2,000 characters. It is sent with every message.")}
        placeholder={t("Brief and warm. No emoji.")}
        kind="prose"
        saved={identity?.personality}
        change={(personality) => ({ identity: { personality } })}
      />
      <SavedField
        label={t("Greeting")}
        hint={t("Shown at the start of a conversation.")}
        placeholder={t("What can I do for you?")}
        saved={identity?.greeting}
        change={(greeting) => ({ identity: { greeting } })}
      />
      <SavedField
        label={t("Language of answers")}
        hint={t("Leave it empty to follow each message.")}
        placeholder={t("Automatic")}
        saved={identity?.language}
        change={(language) => ({ identity: { language } })}
      />
      <SavedField
        label={t("Time zone")}
        hint={t("Leave it empty to follow the phone.")}
        placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
        saved={identity?.timezone}
        change={(timezone) => ({ identity: { timezone } })}
      />
      <SavedSwitch
        label={t("Titles by the model")}
        hint={t("One more call names each conversation. Otherwise its first words do, for free.")}
        saved={settings.value?.agent?.model_titles}
        change={(model_titles) => ({ agent: { model_titles } })}
      />
    </>
  );
}
