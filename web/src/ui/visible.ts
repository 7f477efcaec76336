const EMOJI = String.raw`\p{RGI_Emoji}`;
const HIDDEN = String.raw`[[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]--[\n\t]]`;

const spelt = (character: string) => `⟦U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟧`;

/** Text with each character that draws nothing, or changes direction, spelt out as on a card. Emoji stay whole. */
export const visible = (text: string): string =>
  text.replace(new RegExp(`(${EMOJI})|${HIDDEN}`, "gv"), (found, emoji) => emoji ?? spelt(found));
