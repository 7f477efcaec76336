import { ChartColumn, EyeOff, Stethoscope } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { onEvent } from "../../api/events";
import { Loaded, useLoad } from "../../ui/async";
import { Empty, LinkRow, Screen, Section } from "../../ui/controls";
import { bytes, count, duration } from "../../ui/format";
import { locale, t } from "../../ui/i18n";
import { ToolIcon, toolTitle } from "../../ui/tools";
import "./hub.css";

type Stats = Schemas["Stats"];

function Tiles({ tiles }: { tiles: [label: string, value: string, note?: string][] }) {
  return (
    <dl class="figures">
      {tiles.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function TokensByDay({ days }: Pick<Stats, "days">) {
  const bars = days.map(({ date, input_tokens, output_tokens }) => ({
    day: new Date(`${date}T12:00`).toLocaleDateString(locale.value, { month: "short", day: "numeric" }),
    tokens: input_tokens + output_tokens,
  }));
  const most = Math.max(...bars.map(({ tokens }) => tokens));
  return (
    <div class="chart">
      <small>{count(most)}</small>
      <div class="bars">
        {bars.map(({ day, tokens }) => {
          const label = `${day}: ${count(tokens)}`;
          return (
            <div
              key={day}
              role="img"
              aria-label={label}
              title={label}
              style={{ height: `${(100 * tokens) / (most || 1)}%` }}
            />
          );
        })}
      </div>
      <div class="spread">
        <small>{bars[0]?.day}</small>
        <small>{t("Today")}</small>
      </div>
    </div>
  );
}

function Usage({ stats, tools }: { stats: Stats; tools: Schemas["Tool"][] }) {
  const estimated = stats.estimated ? t("partly estimated") : undefined;
  const used = Object.entries(stats.tools).sort(([, a], [, b]) => b - a);
  return (
    <>
      <Section title={t("All time")}>
        <Tiles
          tiles={[
            [t("Turns"), count(stats.turns), t("model calls: {count}", { count: count(stats.model_calls) })],
            [t("Tool calls"), count(stats.tool_calls), t("failed: {count}", { count: count(stats.tool_failures) })],
            [t("Tokens in"), count(stats.input_tokens), estimated],
            [t("Tokens out"), count(stats.output_tokens), estimated],
          ]}
        />
      </Section>
      <Section title={t("Tokens by day")}>
        <TokensByDay days={stats.days} />
      </Section>
      {used.length > 0 && (
        <Section title={t("Tool calls")}>
          <ul class="group">
            {used.map(([name, calls]) => (
              <li key={name} class="row">
                <ToolIcon name={name} />
                <span class="grow">
                  {toolTitle(name, tools.find((tool) => tool.name === name)?.title ?? t("Other"))}
                </span>
                <strong>{count(calls)}</strong>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

export function Hub() {
  const load = useLoad(() => Promise.all([body(api.GET("/api/stats")), body(api.GET("/api/tools"))]));
  useEffect(() => onEvent(({ type }) => type === "done" && load.reload()), []);
  return (
    <Screen title={t("Hub")}>
      <nav class="group" aria-label={t("Hub")}>
        <LinkRow href="#/hub/doctor" icon={Stethoscope} title={t("Doctor")} hint={t("What works, and what to fix")} />
        <LinkRow href="#/hub/privacy" icon={EyeOff} title={t("Privacy")} hint={t("What went to which provider")} />
      </nav>
      <Loaded from={load}>
        {([stats, tools]) => (
          <>
            {stats.turns + stats.tool_calls > 0 ? (
              <Usage stats={stats} tools={tools.items} />
            ) : (
              <Empty icon={ChartColumn}>{t("Once you have chatted, your usage shows here.")}</Empty>
            )}
            <Section title={t("Joey on this device")}>
              <Tiles
                tiles={[
                  [t("Memory"), bytes(stats.memory_bytes)],
                  [t("Database"), bytes(stats.database_bytes)],
                  [t("Running for"), duration(stats.uptime_seconds * 1000)],
                  [t("Version"), stats.version],
                ]}
              />
            </Section>
          </>
        )}
      </Loaded>
    </Screen>
  );
}
