import { ChartColumn } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { onEvent } from "../../api/events";
import { Loaded, useLoad } from "../../ui/async";
import { Empty, Screen, Section } from "../../ui/controls";
import { bytes, count, duration } from "../../ui/format";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { route } from "../../ui/route";
import { ToolIcon, toolTitle } from "../../ui/tools";
import { Links } from "./Links";
import { Tiles } from "./Tiles";
import "./hub.css";

type Stats = Schemas["Stats"];

const Cost = lazy(async () => (await import("./Cost")).Cost);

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

function Overview() {
  const load = useLoad(() => Promise.all([body(api.GET("/api/stats")), body(api.GET("/api/tools"))]));
  useEffect(() => onEvent(({ type }) => type === "done" && load.reload()), []);
  return (
    <Screen title={t("Hub")}>
      <Links />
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
                  [t("RAM"), bytes(stats.memory_bytes)],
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

export const Hub = () => (route.value[1] === "cost" ? <Cost /> : <Overview />);
