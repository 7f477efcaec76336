import { Info, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Schemas } from "../api/client";
import { translated } from "./i18n";
import "./request.css";

const ARMING_MS = 600;

/** False for a moment: a card can appear under a finger that was on its way to something else. */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}

/** Why a card asks. */
export function Reason({ code, text }: Schemas["Reason"]) {
  const grave = ["outside", "maybe_done", "repeat"].includes(code);
  return (
    <p class={grave ? "reason grave" : "reason"}>
      {grave ? <TriangleAlert /> : <Info />}
      {translated(`reason.${code}`) ?? text}
    </p>
  );
}
