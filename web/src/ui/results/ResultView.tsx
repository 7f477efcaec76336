import { File, Folder, Zap } from "lucide-preact";
import type { ComponentChild } from "preact";
import { bytes, moment } from "./format";
import { type Phrase, t } from "./i18n";
import { Facts, factsOf } from "./tools";

interface Battery {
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

function battery({ percentage, status, temperature }: Battery) {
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

interface Text {
  type: string;
  number: string;
  name?: string;
  time: string;
  text: string;
}

function texts({ items }: { items: Text[] }) {
  if (items.length === 0) return <p class="hint">{t("No messages.")}</p>;
  return (
    <ul class="result-list">
      {items.map((item, index) => (
        <li key={index}>
          <div class="spread">
            <strong>
              {item.type === "inbox" ? (item.name ?? item.number) : t("To {name}", { name: item.number })}
            </strong>
            <small>{moment(item.time)}</small>
          </div>
          <p>{item.text}</p>
        </li>
      ))}
    </ul>
  );
}

function listing({ items }: { items: { name: string; type: string; size?: number }[] }) {
  if (items.length === 0) return <p class="hint">{t("The folder is empty.")}</p>;
  return (
    <ul class="result-list">
      {items.map(({ name, type, size }) => (
        <li key={name} class="spread">
          {type === "folder" ? <Folder /> : <File />}
          <span class="grow">{name}</span>
          {type === "file" && <small>{bytes(size ?? 0)}</small>}
        </li>
      ))}
    </ul>
  );
}

export function Output({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre class="output" tabIndex={0}>
      {text}
    </pre>
  );
}

function process({ stdout, stderr }: { stdout: string; stderr: string }) {
  if (!stdout && !stderr) return <p class="hint">{t("No output.")}</p>;
  return (
    <>
      {stdout && <Output text={stdout} />}
      {stderr && <small>{t("Error output")}</small>}
      {stderr && <Output text={stderr} />}
    </>
  );
}

/** The results that the owner wants to see without a tap. */
export const shownAtOnce = new Set(["android_battery", "sms_list", "shell_exec", "file_list"]);

const views: Record<string, (data: never) => ComponentChild> = {
  android_battery: battery,
  sms_list: texts,
  file_list: listing,
  shell_exec: process,
  file_read: ({ content }: { content: string }) => <Output text={content} />,
  result_read: ({ text }: { text: string }) => <Output text={text} />,
  tool_search: ({ items }: { items: { name: string; description: string }[] }) => (
    <Facts facts={items.map(({ name, description }) => ({ name, value: description }))} />
  ),
};

/** A tool's data, shown as what it is. */
export function ResultView({ name, data }: { name: string; data: unknown }) {
  const view = typeof data === "object" ? views[name] : undefined;
  return <>{view ? view(data as never) : <Facts facts={factsOf(data)} />}</>;
}
