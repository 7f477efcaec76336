import { FlaskConical } from "lucide-preact";
import { settings } from "../../api/settings";
import { Choice } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { redirect, route } from "../../ui/route";
import { Details } from "./Details";
import { Fallbacks } from "./Fallbacks";
import { ModelForm } from "./ModelForm";
import { Routes } from "./Routes";
import { asNumber, SavedField } from "./SavedField";

function Primary() {
  const llm = settings.value?.llm;
  return (
    <>
      <ModelForm />
      <SavedField
        label={t("Context size, in tokens")}
        hint={t("Set it for a small model, so that tools and results fit.")}
        placeholder={t("Automatic")}
        kind="numeric"
        saved={llm?.context_window}
        change={(text) => ({ llm: { context_window: asNumber(text) } })}
      />
      <SavedField
        label={t("Seconds to wait for a silent model")}
        kind="numeric"
        saved={llm?.timeout}
        change={(text) => ({ llm: { timeout: asNumber(text) } })}
      />
    </>
  );
}

const pages = [
  { name: "primary", title: "Primary", view: Primary },
  { name: "fallbacks", title: "Fallbacks", view: Fallbacks },
  { name: "routes", title: "Routes", view: Routes },
  { name: "details", title: "Details", view: Details },
] as const;

export function Model() {
  const shown = pages.find(({ name }) => name === route.value[2]) ?? pages[0];
  return (
    <>
      <Choice
        label={t("Part")}
        look="segments"
        value={shown.name}
        options={pages.map(({ name, title }) => ({ value: name, label: t(title) }))}
        onChange={(name) => redirect(`#/settings/model/${name}`)}
      />
      {settings.value?.mock && (
        <p class="callout">
          <FlaskConical />
          {t("In mock mode the scripted model answers, whatever is set here.")}
        </p>
      )}
      <shown.view />
    </>
  );
}
