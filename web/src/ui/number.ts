/** A number as people type it: undefined if there is none, and NaN if it is unclear, as 1,500 dollars is. */
export function parseNumber(typed: string, whole = false): number | undefined {
  let text = typed.normalize("NFKC").replace(/[\s$]/g, "").replace("−", "-").replace("。", ".");
  if (!text) return undefined;
  if (whole && /^[1-9]\d{0,2}([,.]\d{3})+$/.test(text)) text = text.replace(/[,.]/g, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return Number.NaN;
  text = text.replace(",", ".");
  return /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(text) ? Number(text) : Number.NaN;
}
