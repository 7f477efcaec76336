import { ApiError, type Schemas, token } from "./client";

/** Puts a file in the workspace and returns its path. Unlike fetch, XMLHttpRequest reports progress. */
export function upload(
  file: File,
  signal: AbortSignal,
  onProgress: (share: number) => void,
  folder?: string,
): Promise<string> {
  return new Promise((done, failed) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", `/api/uploads?${new URLSearchParams({ name: file.name, ...(folder && { folder }) })}`);
    request.setRequestHeader("Authorization", `Bearer ${token.value}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onloadend = () => {
      const reply: Partial<Schemas["Upload"] & Schemas["Problem"]> = request.response ?? {};
      if (reply.path) done(reply.path);
      else failed(new ApiError(reply.code ?? "offline", reply.detail ?? ""));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Hands a file to the browser's downloads. */
export function saveFile(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // The browser may first ask where to put it.
}
