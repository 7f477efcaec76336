import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { settings } from "../../api/settings";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Form, Logo } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { ToolIcon, toolTitle } from "../../ui/tools";
import { ModelForm } from "./ModelForm";
import "./settings.css";

function EverydayGrants({ onDone }: { onDone(): void }) {
  const tools = useLoad(() => body(api.GET("/api/tools")));
  const [allowed, setAllowed] = useState<string[]>([]);
  const action = useAction();
  const finish = () =>
    action.run(async () => {
      await Promise.all(allowed.map((tool) => api.POST("/api/grants", { body: { tool, effect: "allow" } })));
      onDone();
    });
  const toggle = (name: string) =>
    setAllowed(allowed.includes(name) ? allowed.filter((other) => other !== name) : [...allowed, name]);
  return (
    <Form class="stack roomy" onSubmit={finish}>
      <p class="callout good">
        <CircleCheck />
        {t("{model} answered the test.", { model: settings.value?.llm?.model ?? "" })}
      </p>
      <Loaded from={tools}>
        {({ items }) => (
          <div class="group">
            {items
              .filter((tool) => tool.everyday && tool.available)
              .map(({ name, title }) => (
                <label key={name} class="row">
                  <ToolIcon name={name} />
                  <span class="grow">{toolTitle(name, title)}</span>
                  <input
                    type="checkbox"
                    class="switch"
                    checked={allowed.includes(name)}
                    onChange={() => toggle(name)}
                  />
                </label>
              ))}
          </div>
        )}
      </Loaded>
      <p class="hint">
        {t("Texts, deletions and shell commands will still ask. You can change all this in Settings.")}
      </p>
      <Failure error={action.error} />
      <button type="submit" class="button primary" disabled={action.busy}>
        {t("Start chatting")}
      </button>
    </Form>
  );
}

/** The first run: a model that works, then what Joey need not ask about. */
export function Setup({ onDone }: { onDone(): void }) {
  const [connected, setConnected] = useState(false);
  return (
    <main class="solo">
      <div class="stack roomy">
        <header class="stack tight">
          <Logo size={48} />
          <small>{t("Step {step} of 2", { step: connected ? 2 : 1 })}</small>
          <h1>{connected ? t("What may Joey do without asking?") : t("Give Joey a model")}</h1>
        </header>
        {connected ? <EverydayGrants onDone={onDone} /> : <ModelForm onSaved={() => setConnected(true)} />}
        {!connected && (
          <button type="button" class="button quiet" onClick={onDone}>
            {t("Set up later")}
          </button>
        )}
      </div>
    </main>
  );
}
