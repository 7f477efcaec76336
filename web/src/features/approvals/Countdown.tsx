import { Timer } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { daemonNow } from "../../api/client";
import { t } from "../../ui/i18n";

export function Countdown({ until }: { until: string }) {
  const [now, setNow] = useState(daemonNow);
  useEffect(() => {
    const ticker = setInterval(() => setNow(daemonNow()), 1000);
    return () => clearInterval(ticker);
  }, []);
  const left = Math.max(0, Math.round((Date.parse(until) - now) / 1000));
  return (
    <small class="countdown" role="timer" title={t("Time left to answer")}>
      <Timer />
      {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")}
    </small>
  );
}
