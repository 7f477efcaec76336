import { Activity, Smartphone, SquareTerminal, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../api/client";
import { settings } from "../../api/settings";
import { Commands, Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Choice, Copyable, Field, Form, IconButton, Sheet } from "../../ui/controls";
import { moment } from "../../ui/format";
import { t } from "../../ui/i18n";
import { asList, SavedField } from "./SavedField";

type Device = Schemas["Device"];

function Invitation() {
  const load = useLoad(() => body(api.POST("/api/invitations")));
  return (
    <Loaded from={load}>
      {({ code, links }) => (
        <>
          <p class="hint">
            {t("Open Joey in the other browser and type this code, or use a link. It works once, for ten minutes.")}
          </p>
          <p class="pairing-code">{code}</p>
          {[...new Set([`${location.origin}/${new URL(links[0] ?? "").hash}`, ...links])].map((link) => (
            <Copyable key={link} text={link} />
          ))}
          {links.length === 1 && (
            <p class="hint">
              <Commands text={t("To reach Joey from another device, start it as `joey serve --lan`.")} />
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function NewToken() {
  const [name, setName] = useState("");
  const [scope, setScope] = useState<Device["scope"]>("metrics");
  const [token, setToken] = useState<string>();
  const action = useAction();
  const make = () =>
    action.run(async () => setToken((await body(api.POST("/api/devices", { body: { name, scope } }))).token));
  if (token) {
    return (
      <>
        <p class="hint">{t("Copy it now. It is not shown again.")}</p>
        <Copyable text={token} />
      </>
    );
  }
  return (
    <Form onSubmit={make}>
      <Field label={t("Name")} value={name} onInput={setName} />
      <Choice
        label={t("Access")}
        look="rows"
        value={scope}
        options={[
          { value: "metrics", label: t("Metrics only"), hint: t("For Prometheus.") },
          { value: "owner", label: t("Full access"), hint: t("Can answer cards, so it can do anything that you can.") },
        ]}
        onChange={setScope}
      />
      <Failure error={action.error} />
      <button type="submit" class="button primary" disabled={!name.trim() || action.busy}>
        {t("New token")}
      </button>
    </Form>
  );
}

function DeviceRow({ device, current, onRevoke }: { device: Device; current: boolean; onRevoke(): void }) {
  const Icon = device.paired ? Smartphone : device.scope === "metrics" ? Activity : SquareTerminal;
  const access = device.scope === "metrics" ? t("Metrics only") : t("Full access");
  return (
    <li class="row">
      <Icon />
      <span class="grow">
        {device.name}
        <small>
          {current ? t("This browser") : `${access} · ${t("used {time}", { time: moment(device.used_at) })}`}
        </small>
      </span>
      <IconButton
        icon={Trash2}
        label={t("Revoke")}
        onClick={() =>
          (!current || confirm(t("Sign this browser out? You will need a new pairing code."))) && onRevoke()
        }
      />
    </li>
  );
}

export function Devices() {
  const [sheet, setSheet] = useState<"pair" | "token">();
  const load = useLoad(() => body(api.GET("/api/devices")), [sheet]);
  const action = useAction();
  const revoke = (id: string) => action.run(() => api.DELETE("/api/devices/{id}", byId(id)).then(load.reload));
  return (
    <>
      <Loaded from={load}>
        {({ items, current }) => (
          <ul class="group">
            {items.map((device) => (
              <DeviceRow
                key={device.id}
                device={device}
                current={device.id === current}
                onRevoke={() => revoke(device.id)}
              />
            ))}
          </ul>
        )}
      </Loaded>
      <Failure error={action.error} />
      <div class="pair">
        <button type="button" class="button" onClick={() => setSheet("token")}>
          {t("New token")}
        </button>
        <button type="button" class="button primary" onClick={() => setSheet("pair")}>
          {t("Pair a device")}
        </button>
      </div>
      <SavedField
        label={t("Other host names")}
        hint={t("For an HTTPS proxy in front of Joey. Separate names with commas.")}
        placeholder="joey.example.com"
        saved={settings.value?.server?.hosts?.join(", ")}
        change={(text) => ({ server: { hosts: asList(text) } })}
      />
      {sheet && (
        <Sheet title={sheet === "pair" ? t("Pair a device") : t("New token")} onClose={() => setSheet(undefined)}>
          {sheet === "pair" ? <Invitation /> : <NewToken />}
        </Sheet>
      )}
    </>
  );
}
