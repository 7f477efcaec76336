import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Form } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { ToolIcon, toolTitle } from "../../ui/tools";

const bundles: [Phrase, string[]][] = [
  ["Volume and brightness", ["android_set_volume", "brightness_set"]],
  [
    "Play media, and speak",
    ["media_play", "media_pause", "media_next", "media_previous", "player_control", "tts_speak"],
  ],
  ["Alarms and timers", ["clock_set_alarm", "clock_set_timer"]],
  ["Change workspace files", ["file_move", "file_edit", "file_write"]],
];

/** The tools behind each switch. One that is in no bundle has a switch to itself. */
function switches(tools: Schemas["Tool"][]): [label: string, tools: string[]][] {
  const byLabel = new Map<string, string[]>();
  for (const { name, title } of tools.filter((tool) => tool.everyday && tool.available)) {
    const bundle = bundles.find(([, names]) => names.includes(name));
    const label = bundle ? t(bundle[0]) : toolTitle(name, title);
    byLabel.set(label, [...(byLabel.get(label) ?? []), name]);
  }
  return [...byLabel];
}

/** The first run's offer of what Joey need not ask about. */
export function EverydayGrants({ last, onDone }: { last: boolean; onDone(): void }) {
  const tools = useLoad(() => body(api.GET("/api/tools")));
  const [allowed, setAllowed] = useState<string[]>([]);
  const action = useAction();
  const finish = () =>
    action.run(async () => {
      const allow = (name: string) =>
        api.PUT("/api/tools/{name}/rule", { params: { path: { name } }, body: { effect: "allow" } });
      await Promise.all(allowed.map(allow));
      onDone();
    });
  return (
    <Form onSubmit={finish}>
      <Loaded from={tools}>
        {({ items }) => (
          <div class="group">
            {switches(items).map(([label, names]) => {
              const others = allowed.filter((name) => !names.includes(name));
              const on = others.length < allowed.length;
              return (
                <label key={label} class="row">
                  <ToolIcon name={names.at(-1) ?? ""} />
                  <span class="grow">{label}</span>
                  <input
                    type="checkbox"
                    class="switch"
                    checked={on}
                    onChange={() => setAllowed(on ? others : [...others, ...names])}
                  />
                </label>
              );
            })}
          </div>
        )}
      </Loaded>
      <small>{t("Texts, deletions and shell commands will still ask. You can change all this in Settings.")}</small>
      <Failure error={action.error} />
      <button type="submit" class="button primary" disabled={action.busy}>
        {t(last ? "Start chatting" : "Continue")}
      </button>
    </Form>
  );
}
