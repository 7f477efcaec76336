import { ApiError, type Schemas, token } from "./client";

/** Posts a file and returns the reply. Unlike fetch, XMLHttpRequest reports progress. */
export function post<Reply>(
  address: string,
  file: File,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Reply> {
  return new Promise((done, failed) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.setRequestHeader("Authorization", `Bearer ${token.value}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onloadend = () => {
      const { status, response } = request;
      if (status < 300 && response) done(response);
      else failed(new ApiError(response?.code ?? "offline", response?.detail ?? ""));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Puts a file in the workspace and returns its path. */
export async function upload(
  file: File,
  signal: AbortSignal,
  onProgress: (share: number) => void,
  folder?: string,
): Promise<string> {
  const address = `/api/uploads?${new URLSearchParams({ name: file.name, ...(folder && { folder }) })}`;
  return (await post<Schemas["Upload"]>(address, file, signal, onProgress)).path;
}

/** Hands a file to the browser's downloads. */
export function saveFile(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // The browser may first ask where to put it.
}
