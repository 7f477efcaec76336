import { ApiError } from "../../../api/client";
import { t } from "../../../ui/i18n";
import { isPicture } from "../../../ui/paths";

const LONGEST_SIDE = 1568;
const LARGEST_FILE = 100 << 20;

/** A picture is drawn afresh, which also leaves behind where and when it was taken. Other files go as they are. */
export async function prepare(file: File): Promise<File> {
  if (file.size > LARGEST_FILE)
    throw new ApiError("page", t("It is larger than 100 MiB. Move it into the workspace yourself."));
  if (!isPicture(file.name) && !/^image\/(jpeg|png|webp|avif|bmp)$/.test(file.type)) return file;
  const picture = await createImageBitmap(file).catch(() => {
    throw new ApiError("page", t("This browser cannot read the picture. Save it as a JPEG or PNG, and attach that."));
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const side = (length: number) => Math.max(1, Math.round(length * scale));
  const canvas = new OffscreenCanvas(side(picture.width), side(picture.height));
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = "white"; // JPEG has no transparency, and would make it black.
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
  return new File([jpeg], `${file.name.replace(/\.\w+$/, "")}.jpg`, { type: jpeg.type });
}
