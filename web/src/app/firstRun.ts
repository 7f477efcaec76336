import type { Schemas } from "../api/client";
import { redirect, route } from "../ui/route";

/** The step that an unfinished first run is at. Android may well close the page while the owner is in its settings. */
const STEP = "setup.step";
/** Set once the phone's steps have been seen, so that putting off the model does not repeat them. */
const WALKED = "setup.walked";

export const inFirstRun = (): boolean => localStorage.getItem(STEP) !== null;
export const phoneWalked = (): boolean => localStorage.getItem(WALKED) !== null;

/** Begins the first run if there is no model, or takes up one that was left. */
export function resumeFirstRun({ mock, llm }: Schemas["CurrentSettings"]): void {
  const needsModel = !mock && !llm?.model;
  const step = localStorage.getItem(STEP) ?? (needsModel && route.value[0] !== "setup" ? "model" : undefined);
  if (!step) return;
  localStorage.setItem(STEP, step);
  goToStep(step === "model" && !needsModel ? "everyday" : step);
}

export function goToStep(step: string): void {
  if (inFirstRun()) localStorage.setItem(STEP, step);
  redirect(`#/setup/${step}`);
}

/** Ends the first run, or the same steps when the Doctor has started them. */
export function leaveSetup(walked: boolean): void {
  const next = inFirstRun() ? "#/chat" : "#/hub/doctor";
  if (walked) localStorage.setItem(WALKED, "yes");
  localStorage.removeItem(STEP);
  redirect(next);
}
