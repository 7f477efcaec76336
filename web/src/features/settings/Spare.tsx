import { CircleCheck, Pencil, Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { Failure, Spinner, useAction } from "../../ui/async";
import { IconButton, Sheet } from "../../ui/controls";
import { duration } from "../../ui/format";
import { t } from "../../ui/i18n";
import { EndpointForm } from "./EndpointForm";
import { type Endpoint, providerName, type Route, testEndpoint } from "./endpoints";

interface Editing {
  title: string;
  route?: Route;
  save(endpoint: Endpoint): Promise<void>;
}

function Editor({ title, route, saved, save, onClose }: Editing & { saved?: Endpoint; onClose(): void }) {
  return (
    <Sheet title={title} onClose={onClose}>
      <EndpointForm saved={saved} route={route} save={(endpoint) => save(endpoint).then(onClose)} />
    </Sheet>
  );
}

export function AddSpare({ label, ...editing }: Editing & { label: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Plus />
        {label}
      </button>
      {open && <Editor {...editing} onClose={() => setOpen(false)} />}
    </>
  );
}

export function EndpointName({ endpoint, providers }: { endpoint: Endpoint; providers: Schemas["Provider"][] }) {
  const provider = providers.find(({ id }) => id === endpoint.provider);
  const parts = [provider && providerName(provider), endpoint.base_url?.replace(/^\w+:\/\//, "")];
  return (
    <span class="grow">
      <strong>{endpoint.model}</strong>
      <small>{parts.filter(Boolean).join(" · ")}</small>
    </span>
  );
}

interface Props extends Editing {
  endpoint: Endpoint;
  providers: Schemas["Provider"][];
  place?: number;
  remove(): Promise<void>;
  /** More buttons. */
  children?: ComponentChildren;
}

/** A fallback or a route that is set. */
export function Spare({ endpoint, providers, place, remove, children, ...editing }: Props) {
  const [open, setOpen] = useState(false);
  const [trial, setTrial] = useState<Schemas["Trial"]>();
  const action = useAction();
  const test = () =>
    action.run(async () => {
      setTrial(undefined);
      setTrial(await testEndpoint(endpoint, editing.route));
    });
  return (
    <div class="spare">
      <div class="row">
        {place && <span class="place-number">{place}</span>}
        <EndpointName endpoint={endpoint} providers={providers} />
      </div>
      <div class="spare-actions">
        {editing.route !== "speech" && (
          <button type="button" class="button quiet" disabled={action.busy} onClick={test}>
            {action.busy && <Spinner />}
            {t("Test")}
          </button>
        )}
        <span class="grow" />
        {children}
        <IconButton icon={Pencil} label={t("Change")} onClick={() => setOpen(true)} />
        <IconButton icon={Trash2} label={t("Remove")} onClick={() => action.run(remove)} />
      </div>
      <Failure error={action.error} show />
      {trial && (
        <p class="callout good" role="status">
          <CircleCheck />
          {t("It answered in {time}.", { time: duration(trial.duration_ms) })}
        </p>
      )}
      {open && <Editor {...editing} saved={endpoint} onClose={() => setOpen(false)} />}
    </div>
  );
}
