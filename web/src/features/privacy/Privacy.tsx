import { ChevronRight, EyeOff, ShieldCheck } from "lucide-preact";
import { api, body, type Schemas } from "../../api/client";
import { Loaded, useLoad, usePages } from "../../ui/async";
import { Empty, Screen, Section, ShowMore } from "../../ui/controls";
import { count, moment } from "../../ui/format";
import { t, translated } from "../../ui/i18n";
import { ROUTES_LINK } from "../../ui/memory";
import { ToolIcon } from "../../ui/tools";

/** A tool that reads each kind of data, for its icon. */
const readers: Record<string, string> = {
  "Bluetooth devices": "bluetooth",
  calendar: "calendar",
  "call log": "call",
  clipboard: "clipboard",
  contacts: "contacts",
  documents: "kb",
  "installed apps": "android_list_apps",
  location: "location",
  memories: "memory",
  "mobile network": "telephony",
  "network names": "wifi",
  notifications: "notify",
  "one-time codes": "sms_reveal_code",
  "sensor readings": "sensor",
  speech: "speech",
  "text messages": "sms",
  "what is playing": "media",
};

const kindName = (kind: string) => translated(`private.${kind}`) ?? kind.charAt(0).toUpperCase() + kind.slice(1);

const inConversations = (number: number) =>
  number === 1 ? t("1 conversation") : t("{count} conversations", { count: count(number) });

function Totals({ totals }: { totals: Schemas["Total"][] }) {
  return [...new Set(totals.map(({ provider }) => provider))].map((provider) => (
    <Section key={provider} title={t("Sent to {provider}", { provider })}>
      <ul class="group">
        {totals
          .filter((total) => total.provider === provider)
          .map(({ kind, conversations, last_at }) => (
            <li key={kind} class="row">
              <ToolIcon name={readers[kind] ?? ""} />
              <span class="grow">
                {kindName(kind)}
                <small>
                  {conversations > 0 && `${inConversations(conversations)} · `}
                  {t("latest {time}", { time: moment(last_at) })}
                </small>
              </span>
            </li>
          ))}
      </ul>
    </Section>
  ));
}

function Log() {
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/privacy/log", { params: { query: { cursor, limit: 30 } } })),
  );
  return (
    <Section title={t("By conversation")} hint={t("Each later message in a conversation sends its data again.")}>
      <Loaded from={list}>
        {({ items }) => (
          <div class="group">
            {items.map(({ session_id, title, kind, provider, first_at, last_at }) => (
              <a
                key={`${session_id} ${kind} ${provider}`}
                class="row"
                href={session_id ? `#/chat/${session_id}` : ROUTES_LINK}
              >
                <span class="grow">
                  <span class="one-line">{session_id ? title : t("In the background, for embeddings")}</span>
                  <small>{t("{kind} to {provider}", { kind: kindName(kind), provider })}</small>
                  <small>{[...new Set([moment(first_at), moment(last_at)])].join(" – ")}</small>
                </span>
                <ChevronRight />
              </a>
            ))}
          </div>
        )}
      </Loaded>
      <ShowMore onClick={more} />
    </Section>
  );
}

export function Privacy() {
  const totals = useLoad(() => body(api.GET("/api/privacy")));
  return (
    <Screen title={t("Privacy")} back="#/hub">
      <p class="callout">
        <EyeOff />
        {t(
          "One-time codes that Joey spots in texts and notifications are masked before the model sees them. Revealing one always asks you.",
        )}
      </p>
      <Loaded from={totals}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={ShieldCheck}>
              {t("No tool has shown private data to a model. When one does, it is listed here.")}
            </Empty>
          ) : (
            <>
              <Totals totals={items} />
              <Log />
            </>
          )
        }
      </Loaded>
    </Screen>
  );
}
