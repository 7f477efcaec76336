import { changeSettings, settings } from "../../api/settings";
import { Loaded } from "../../ui/async";
import { Section } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Endpoint, type Route, useProviders } from "./endpoints";
import { AddSpare, Spare } from "./Spare";

const routes: [route: Route, title: Phrase, purpose: Phrase, without: Phrase][] = [
  [
    "cheap",
    "Cheap model",
    "Answers once the daily budget is spent, and in compact mode.",
    "Without it, the primary model goes on answering.",
  ],
  [
    "summary",
    "Summaries",
    "Sums up a conversation that grows too long.",
    "Without it, the cheap model does, or else the primary one.",
  ],
  [
    "vision",
    "Vision",
    "Looks at pictures for a model that cannot.",
    "Without it, pictures work only with a model that sees.",
  ],
  [
    "embedding",
    "Embeddings",
    "Finds memories by their meaning. Your memories, and each message that you send, go to this provider.",
    "Without it, memories are found by their words, on the phone.",
  ],
  ["speech", "Speech to text", "Turns a recording into text.", "Without it, no recording is sent to a model."],
];

export function Routes() {
  const providers = useProviders();
  return (
    <Loaded from={providers}>
      {(presets) =>
        routes.map(([route, title, purpose, without]) => {
          const endpoint = settings.value?.llm?.routes?.[route];
          const save = (changed: Endpoint) => changeSettings({ llm: { routes: { [route]: changed } } });
          const editing = { title: t(title), route, save };
          return (
            <Section key={route} title={t(title)} hint={`${t(purpose)} ${t(without)}`}>
              {endpoint ? (
                <div class="group">
                  <Spare
                    {...editing}
                    key={JSON.stringify(endpoint)}
                    endpoint={endpoint}
                    providers={presets}
                    remove={() => save({})}
                  />
                </div>
              ) : (
                <AddSpare {...editing} label={t("Choose a model")} />
              )}
            </Section>
          );
        })
      }
    </Loaded>
  );
}
