export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The files that the daemon shows to a model as pictures. */
export const isPicture = (name: string): boolean => /\.(jpe?g|jpe|jfif|png|gif|webp|hei[cf])$/i.test(name);
