import { extensionOf } from "../../../ui/paths";
import type { Source } from "../source";

/**
 * Loads a file as an image, or gives nothing if the browser cannot read it as one.
 * An image runs no script, and its address ends here, so an SVG cannot be opened as a page of ours.
 */
export async function loadPicture(source: Source, path: string, alt: string) {
  const file = await (await source.bytes(path)).blob();
  const type = extensionOf(path) === "svg" ? "image/svg+xml" : "image/jpeg"; // Browsers tell the others apart.
  const image = Object.assign(new Image(), { alt, src: URL.createObjectURL(new Blob([file], { type })) });
  await new Promise((settled) => Object.assign(image, { onload: settled, onerror: settled }));
  URL.revokeObjectURL(image.src);
  return image.naturalWidth > 0 ? { image, size: file.size } : undefined;
}
