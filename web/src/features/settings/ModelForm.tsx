import { api } from "../../api/client";
import { changeSettings, loadSettings, settings } from "../../api/settings";
import { EndpointForm } from "./EndpointForm";

/** The primary model, in the settings and in the first run. */
export function ModelForm({ onSaved }: { onSaved?: () => void }) {
  return (
    <EndpointForm
      saved={settings.value?.llm}
      save={(llm) => changeSettings({ llm }).then(onSaved)}
      forgetKey={() => api.DELETE("/api/settings/key").then(loadSettings)}
    />
  );
}
