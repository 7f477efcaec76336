import { effect, signal } from "@preact/signals";
import { redirect, route } from "../../ui/route";

/** The latest pairing link's secret. It is kept in case the token that this browser holds turns out to be revoked. */
export const secret = signal<string>();

/** Where the latest link led, if it named a place, as a notification's or a share's does. */
export const arrival = signal<{ place: string; at: number }>();

/** Takes `#pair=SECRET/PLACE` out of the address, whenever it appears, and goes to the place. */
export function followLinks(): void {
  effect(() => {
    const [first, ...rest] = route.value;
    const linked = first?.match(/^pair=(.+)/)?.[1];
    if (!linked) return;
    const place = rest.join("/");
    secret.value = linked;
    if (place) arrival.value = { place, at: Date.now() };
    redirect(`#/${place || "chat"}`);
  });
}
