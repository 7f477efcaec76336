import {
  EyeOff,
  type LucideIcon,
  MapPin,
  PhoneIncoming,
  PhoneMissed,
  PhoneOff,
  PhoneOutgoing,
  Repeat,
  Reply,
  User,
  Voicemail,
} from "lucide-preact";
import { moment } from "../format";
import { locale, type Phrase, t } from "../i18n";
import { List, type Listed } from "./List";

function Avatar({ name, icon: Icon = User }: { name?: string; icon?: LucideIcon }) {
  const initial = name?.match(/\p{L}/u)?.[0];
  return (
    <span class={initial ? "avatar named" : "avatar"} aria-hidden="true">
      {initial ?? <Icon />}
    </span>
  );
}

function Heading({ title, time }: { title: string; time?: string }) {
  return (
    <div class="spread heading">
      <strong class="words">{title}</strong>
      {time && <small>{moment(time)}</small>}
    </div>
  );
}

const HiddenCode = () => (
  <span class="badge hidden-code">
    <EyeOff />
    {t("code hidden")}
  </span>
);

/** Text in which the daemon has put stand-ins for one-time codes. */
function Masked({ text }: { text: string }) {
  return (
    <>{text.split(/(\[hidden code \w+\])/).map((piece, index) => (index % 2 ? <HiddenCode key={index} /> : piece))}</>
  );
}

interface Exchange {
  type: string;
  number: string;
  name?: string;
  time: string;
}

const unsent: Record<string, Phrase> = { draft: "Draft", outbox: "Not sent", queued: "Not sent", failed: "Not sent" };

export function Texts(list: Listed<Exchange & { text: string }>) {
  return (
    <List {...list} empty={t("No messages.")}>
      {({ type, number, name = number, time, text }) => (
        <>
          {type === "inbox" ? <Avatar name={name} /> : <Avatar icon={Reply} />}
          <div class="grow">
            <Heading title={type === "inbox" ? name : t("To {name}", { name })} time={time} />
            <p>
              <Masked text={text} />
            </p>
            {unsent[type] && <span class="badge write">{t(unsent[type])}</span>}
          </div>
        </>
      )}
    </List>
  );
}

const callKinds: Record<string, [LucideIcon, Phrase]> = {
  incoming: [PhoneIncoming, "Incoming"],
  outgoing: [PhoneOutgoing, "Outgoing"],
  missed: [PhoneMissed, "Missed"],
  rejected: [PhoneOff, "Declined"],
  blocked: [PhoneOff, "Blocked"],
  voicemail: [Voicemail, "Voicemail"],
};

export function Calls(list: Listed<Exchange & { duration: string }>) {
  return (
    <List {...list} empty={t("No calls.")}>
      {({ type, number, name, time, duration }) => {
        const [icon, kind] = callKinds[type] ?? [];
        const details = [kind ? t(kind) : type, /[1-9]/.test(duration) && duration, name && number];
        return (
          <>
            <span class={type}>
              <Avatar icon={icon} />
            </span>
            <div class="grow">
              <Heading title={name || number || t("Unknown number")} time={time} />
              <small>{details.filter(Boolean).join(" · ")}</small>
            </div>
          </>
        );
      }}
    </List>
  );
}

export function Contacts(list: Listed<{ name: string; number: string }>) {
  return (
    <List {...list} empty={t("No contacts match.")}>
      {({ name, number }) => (
        <>
          <Avatar name={name} />
          <div class="grow">
            <strong class="words">{name}</strong>
            <small>{number}</small>
          </div>
        </>
      )}
    </List>
  );
}

export function Notifications(list: Listed<{ app: string; title?: string; text?: string; time?: string }>) {
  return (
    <List {...list} empty={t("No notifications.")}>
      {({ app, title, text, time }) => (
        <div class="grow">
          <div class="spread">
            <small class="grow one-line">{app}</small>
            {time && <small>{moment(time)}</small>}
          </div>
          <strong class="words">
            <Masked text={title ?? ""} />
          </strong>
          <p>
            <Masked text={text ?? ""} />
          </p>
        </div>
      )}
    </List>
  );
}

interface Appointment {
  title: string;
  /** In the owner's zone, as a date alone for a whole day. */
  start: string;
  end?: string;
  all_day?: boolean;
  repeats?: boolean;
  place?: string;
}

function Entry({ title, start, end = start, all_day, repeats, place }: Appointment) {
  const [from, to] = [start, end].map((text) => new Date(all_day ? `${text}T12:00` : text)) as [Date, Date];
  const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(locale.value, options);
  const days = from.toDateString() === to.toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  const span = format(all_day ? days : { ...days, hour: "numeric", minute: "2-digit" }).formatRange(from, to);
  return (
    <>
      <time class="day" dateTime={start}>
        <small>{format({ month: "short" }).format(from)}</small>
        {from.getDate()}
      </time>
      <div class="grow">
        <strong class="words">{title}</strong>
        <small>
          {format({ weekday: "short" }).format(from)} · {all_day && end === start ? t("All day") : span}{" "}
          {repeats && <Repeat role="img" aria-label={t("Repeats")} />}
        </small>
        {place && (
          <small>
            <MapPin /> {place}
          </small>
        )}
      </div>
    </>
  );
}

export function Calendar(list: Listed<Appointment>) {
  return (
    <List {...list} empty={t("No events.")}>
      {(event) => <Entry {...event} />}
    </List>
  );
}
