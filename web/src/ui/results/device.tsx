import { Zap } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { CheckRow, Verdict } from "../checks";
import { bytes } from "../format";
import { locale, type Phrase, reworded, t } from "../i18n";
import { fieldName, fieldValue } from "../tools";
import { Readings, Values } from "./generic";
import { List, type Listed } from "./List";

interface Charge {
  percentage: number;
  status: string;
  temperature?: number;
}

const batteryStates: Record<string, Phrase> = {
  CHARGING: "Charging",
  DISCHARGING: "On battery",
  FULL: "Full",
  NOT_CHARGING: "Plugged in, not charging",
};

export function Battery({ percentage, status, temperature }: Charge) {
  const state = batteryStates[status];
  return (
    <div class="battery">
      <div class={percentage <= 20 ? "gauge low" : "gauge"}>
        <div style={{ width: `${percentage}%` }} />
        {status === "CHARGING" && <Zap />}
      </div>
      <strong>{percentage}%</strong>
      <small>
        {state && <span>{t(state)}</span>}
        {temperature !== undefined && <span>{temperature} °C</span>}
      </small>
    </div>
  );
}

function Meter({ label, value, percent, low }: { label: string; value: string; percent: number; low?: boolean }) {
  return (
    <div class={low ? "meter low" : "meter"}>
      <div class="spread">
        <small>{label}</small>
        <span>{value}</span>
      </div>
      <div class="track">
        <div style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}

interface Space {
  total_bytes: number;
  free_bytes: number;
  used_percent: number;
}

export function Storage({ total_bytes, free_bytes, used_percent }: Space) {
  const value = t("{free} free of {total}", { free: bytes(free_bytes), total: bytes(total_bytes) });
  return <Meter label={fieldName("storage")} value={value} percent={used_percent} low={used_percent >= 95} />;
}

interface Level {
  stream: string;
  percent: number;
}

export function Volume({ stream, percent }: Level) {
  return <Meter label={fieldValue("stream", stream)} value={`${percent}%`} percent={percent} />;
}

export function Volumes({ items }: Listed<Level>) {
  return (
    <div class="meters">
      {items.map((level) => (
        <Volume key={level.stream} {...level} />
      ))}
    </div>
  );
}

interface State {
  battery?: Charge;
  storage?: Space;
  wifi?: { connected: boolean; signal_dbm?: number };
  volumes?: Record<string, number>;
  screen?: { on: boolean; locked?: boolean };
  /** Why each missing part is missing. */
  unread?: Record<string, string>;
}

export function Snapshot({ battery, storage, wifi, volumes, screen, unread = {} }: State) {
  const rows: [string, string][] = [];
  if (wifi) {
    const signal = wifi.signal_dbm ? ` · ${wifi.signal_dbm} dBm` : "";
    rows.push(["Wi-Fi", wifi.connected ? t("Connected") + signal : t("Not connected")]);
  }
  if (screen)
    rows.push([fieldName("screen"), t(screen.on ? "On" : "Off") + (screen.locked ? ` · ${t("Locked")}` : "")]);
  for (const part of Object.keys(unread))
    rows.push([part === "wifi" ? "Wi-Fi" : fieldName(part), t("Could not be read")]);
  return (
    <div class="stack">
      {battery && <Battery {...battery} />}
      {storage && <Storage {...storage} />}
      <Readings rows={rows} />
      {volumes && (
        <div class="stack tight">
          <strong>{t("Volume")}</strong>
          <Volumes items={Object.entries(volumes).map(([stream, percent]) => ({ stream, percent }))} />
        </div>
      )}
    </div>
  );
}

const AXES = ["x", "y", "z"];

export function Sensors(list: Listed<{ name: string; values: number[] | null; unit?: string }>) {
  return (
    <List {...list} empty={t("Nothing was found.")}>
      {({ name, values, unit }) => (
        <div class="grow">
          <small>{name}</small>
          <div class="sensor">
            {values?.map((value, index) => (
              <strong key={index}>
                {values.length === AXES.length && <small>{AXES[index]} </small>}
                {value.toLocaleString(locale.value)}
              </strong>
            ))}
            {unit && <small>{reworded(unit)}</small>}
          </div>
        </div>
      )}
    </List>
  );
}

export function Findings({
  healthy,
  problems,
  ok,
  ...rest
}: {
  healthy: boolean;
  problems: Schemas["Check"][];
  ok: string[];
}) {
  return (
    <>
      <Verdict healthy={healthy} problems={problems} fine={ok.length} />
      {problems.length > 0 && (
        <ul class="group">
          {problems.map((check) => (
            <CheckRow key={check.id} check={check} />
          ))}
        </ul>
      )}
      <Values data={rest} />
      <a class="button" href="#/hub/doctor">
        {t("Open the Doctor")}
      </a>
    </>
  );
}
