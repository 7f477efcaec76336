import { ArrowDown, ArrowUp, LifeBuoy } from "lucide-preact";
import { changeSettings, settings } from "../../api/settings";
import { Failure, Loaded, useAction } from "../../ui/async";
import { Empty, IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { type Endpoint, useProviders } from "./endpoints";
import { AddSpare, EndpointName, Spare } from "./Spare";

const save = (fallback: Endpoint[]) => changeSettings({ llm: { fallback } });

export function Fallbacks() {
  const providers = useProviders();
  const action = useAction();
  const llm = settings.value?.llm ?? {};
  const chain = llm.fallback ?? [];
  const move = (endpoint: Endpoint, from: number, to: number) =>
    action.run(() => save(chain.toSpliced(from, 1).toSpliced(to, 0, endpoint)));
  return (
    <Loaded from={providers}>
      {(presets) => (
        <div class="stack">
          <p class="hint">{t("When a model fails or is too busy, Joey asks the next one, and shows who answered.")}</p>
          <ol class="group chain">
            {llm.model && (
              <li class="row">
                <span class="place-number">1</span>
                <EndpointName endpoint={llm} providers={presets} />
                <span class="badge safe">{t("Primary")}</span>
              </li>
            )}
            {chain.map((endpoint, index) => (
              <li key={`${index} ${JSON.stringify(endpoint)}`}>
                <Spare
                  title={t("Fallback")}
                  endpoint={endpoint}
                  providers={presets}
                  place={index + (llm.model ? 2 : 1)}
                  save={(changed) => save(chain.with(index, changed))}
                  remove={() => save(chain.toSpliced(index, 1))}
                >
                  {index > 0 && (
                    <IconButton icon={ArrowUp} label={t("Move up")} onClick={() => move(endpoint, index, index - 1)} />
                  )}
                  {index < chain.length - 1 && (
                    <IconButton
                      icon={ArrowDown}
                      label={t("Move down")}
                      onClick={() => move(endpoint, index, index + 1)}
                    />
                  )}
                </Spare>
              </li>
            ))}
          </ol>
          <Failure error={action.error} show />
          {chain.length === 0 && (
            <Empty icon={LifeBuoy}>{t("No fallback yet. One from another provider helps most.")}</Empty>
          )}
          <AddSpare label={t("Add a fallback")} title={t("Fallback")} save={(added) => save([...chain, added])} />
        </div>
      )}
    </Loaded>
  );
}
