export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The files that the daemon shows to a model as pictures. */
export const isPicture = (name: string): boolean => /\.(jpe?g|jpe|jfif|png|gif|webp|hei[cf])$/i.test(name);

/** The workspace itself is ".". */
export const folderOf = (path: string): string => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".");

export const inside = (folder: string, path: string): string => (folder === "." ? path : `${folder}/${path}`);

export const extensionOf = (path: string): string => /[^/]\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

/** A name with its direction marks spelt out, as on a card. One of them makes a script read as a picture. */
export const legible = (name: string): string =>
  name.replace(/[\u202A-\u202E\u2066-\u2069]/g, (mark) => `⟦U+${mark.charCodeAt(0).toString(16).toUpperCase()}⟧`);
