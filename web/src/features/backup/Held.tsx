import { api, body } from "../../api/client";
import { loadSettings } from "../../api/settings";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Section } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { legible } from "../../ui/paths";
import { outcome, settled } from "./work";

function Setting({ name, value, onSettled }: { name: string; value: unknown; onSettled(): void }) {
  const action = useAction();
  const settle = (method: "post" | "delete") =>
    action.run(async () => {
      await api.request(method, "/api/import/held/{key}", { params: { path: { key: name } } });
      settled(name);
      onSettled();
      await loadSettings();
    });
  return (
    <li class="held stack tight">
      <strong>{name === "llm" ? t("The model that Joey talks to") : legible(name)}</strong>
      <pre>{legible(JSON.stringify(value, null, 2))}</pre>
      <Failure error={action.error} show />
      <div class="pair">
        <button type="button" class="button" disabled={action.busy} onClick={() => settle("delete")}>
          {t("Drop")}
        </button>
        <button type="button" class="button" disabled={action.busy} onClick={() => settle("post")}>
          {t("Apply")}
        </button>
      </div>
    </li>
  );
}

export function Held() {
  const load = useLoad(() => body(api.GET("/api/import/held")), [outcome.value?.report]);
  return (
    <Section title={t("Held settings")}>
      <Loaded from={load}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="hint">{t("None. Restored settings that would let Joey do or send more wait here for you.")}</p>
          ) : (
            <>
              <p class="hint">{t("These came with a restored file, and have no effect until you apply them.")}</p>
              <ul class="group">
                {items.map(({ key, value }) => (
                  <Setting key={key} name={key} value={value} onSettled={load.reload} />
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
