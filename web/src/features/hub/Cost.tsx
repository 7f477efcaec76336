import { ChevronRight, Wallet } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { detailsLink } from "../../api/settings";
import { Loaded } from "../../ui/async";
import { tokens, total, useBill } from "../../ui/bill";
import { Choice, Empty, Screen, Section } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { cost } from "../../ui/money";
import { Spent } from "../../ui/Spent";
import { ByDay } from "./ByDay";
import { Tiles } from "./Tiles";
import "./cost.css";

type Share = Schemas["Share"];

const FIRST_SHOWN = 8;

interface SharesProps {
  title: string;
  shares: Share[];
  row(share: Share): { name: string; href?: string; note?: string };
}

function Shares({ title, shares, row }: SharesProps) {
  const [all, setAll] = useState(false);
  if (shares.length === 0) return null;
  return (
    <Section title={title}>
      <div class="group cost-shares">
        {shares.slice(0, all ? undefined : FIRST_SHOWN).map((share) => {
          const { name, href, note } = row(share);
          const content = (
            <>
              <span class="grow">
                {name}
                <small>{tokens(share)}</small>
                {note && <small class="to-do">{note}</small>}
              </span>
              <strong>{cost(share)}</strong>
            </>
          );
          return href ? (
            <a key={share.name} class="row" href={href}>
              {content}
              <ChevronRight />
            </a>
          ) : (
            <div key={share.name} class="row">
              {content}
            </div>
          );
        })}
      </div>
      {!all && shares.length > FIRST_SHOWN && (
        <button type="button" class="button quiet" onClick={() => setAll(true)}>
          {t("Show {count} more", { count: shares.length - FIRST_SHOWN })}
        </button>
      )}
    </Section>
  );
}

function modelRow({ name, unpriced_calls }: Share) {
  if (!name.includes("/")) return { name: t("Before prices were kept") };
  const note = unpriced_calls ? t("Calls with no price: {count}. Set one", { count: count(unpriced_calls) }) : "";
  return { name, note, href: detailsLink(name) };
}

function Period({ bill }: { bill: Schemas["Bill"] }) {
  const sum = total(bill.days);
  return (
    <>
      <Tiles
        tiles={[
          [t("Last {count} days", { count: bill.days.length }), cost(sum), tokens(sum, "\n")],
          [t("All time"), cost(bill.lifetime), tokens(bill.lifetime, "\n")],
        ]}
      />
      {bill.models.length > 0 ? (
        <ByDay days={bill.days} />
      ) : (
        <Empty icon={Wallet}>{t("No model was called in these days.")}</Empty>
      )}
      <Shares title={t("By model")} shares={bill.models} row={modelRow} />
      <Shares
        title={t("By conversation")}
        shares={bill.conversations}
        row={({ name, title }) =>
          title ? { name: title, href: `#/chat/${name}` } : { name: t("A deleted conversation") }
        }
      />
      <Shares title={t("By job")} shares={bill.jobs} row={({ name }) => ({ name })} />
    </>
  );
}

export function Cost() {
  const [days, setDays] = useState(30);
  const load = useBill(days);
  return (
    <Screen title={t("Cost")} back="#/hub">
      <Loaded from={load}>
        {(bill) => (
          <div class="stack roomy cost">
            <Spent today={total(bill.days.slice(-1))} link={[t("Set limits"), "#/settings/budget"]} />
            <Choice
              label={t("Period")}
              look="segments"
              value={String(days)}
              options={[7, 30, 90].map((count) => ({ value: String(count), label: t("{count} days", { count }) }))}
              onChange={(choice) => setDays(Number(choice))}
            />
            <Period bill={bill} />
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
