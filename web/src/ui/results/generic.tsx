import { Fragment } from "preact";
import { bytes, inUnits } from "../format";
import { reworded, t } from "../i18n";
import { fieldName, fieldValue } from "../tools";
import { List } from "./List";

/** How to write a number, by the last word of its name. */
const units: Record<string, (value: number) => string> = {
  bytes,
  hours: (value) => inUnits(value, "hour"),
  minutes: (value) => inUnits(value, "minute"),
  dbm: (value) => `${value} dBm`,
  mhz: (value) => `${value} MHz`,
  mbps: (value) => `${value} Mb/s`,
};

function worded([name, value]: [string, unknown]): [label: string, value: string] {
  const words = (name === "dbm" ? "signal_dbm" : name).split("_");
  const unit = units[words.at(-1) ?? ""];
  if (unit && typeof value === "number") return [fieldName(words.slice(0, -1).join("_") || name), unit(value)];
  if (Array.isArray(value) && !value.some(isObject)) return [fieldName(name), value.join(", ")];
  if (typeof value === "boolean") return [fieldName(name), t(value ? "Yes" : "No")];
  return [fieldName(name), typeof value === "string" ? fieldValue(name, value) : JSON.stringify(value)];
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** An object's values, with those of the objects in it. */
const leaves = (data: object): [string, unknown][] =>
  Object.entries(data).flatMap(([name, value]) => (isObject(value) ? leaves(value) : [[name, value]]));

export function Readings({ rows }: { rows: [label: string, value: string][] }) {
  if (rows.length === 0) return null;
  return (
    <dl class="readings">
      {rows.map(([label, value], index) => (
        <div key={index} class={value.length > 40 ? "long" : undefined}>
          <dt>{label}</dt>
          <dd class="words">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const Values = ({ data }: { data: object }) => <Readings rows={leaves(data).map(worded)} />;

/** What Android let Joey know about an action, which is often less than that it worked. */
export const Outcome = ({ words }: { words: string }) => <small class="outcome">{reworded(words)}</small>;

const HEADINGS = ["label", "name", "title", "track", "facing", "type"];

function Item({ item }: { item: unknown }) {
  if (!isObject(item)) return <p>{String(item)}</p>;
  const heading = HEADINGS.find((name) => item[name]);
  const rest = leaves(item).filter(([name]) => name !== heading);
  return (
    <div class="grow">
      {heading && <strong class="words">{worded([heading, item[heading]])[1]}</strong>}
      <small>
        {rest.map(worded).map(([label, value], index) => (
          <Fragment key={label}>
            {index > 0 && " · "}
            <span class="detail">{t("{name}: {value}", { name: label, value })}</span>
          </Fragment>
        ))}
      </small>
    </div>
  );
}

/** Any result that has no view of its own. */
export function Generic({ data }: { data: unknown }) {
  const { items, more, outcome, ...rest } = isObject(data) ? data : ({ value: data } as Record<string, unknown>);
  return (
    <>
      {Array.isArray(items) && (
        <List items={items} more={more as number | undefined} empty={t("Nothing was found.")}>
          {(item) => <Item item={item} />}
        </List>
      )}
      <Values data={rest} />
      {typeof outcome === "string" && <Outcome words={outcome} />}
    </>
  );
}
