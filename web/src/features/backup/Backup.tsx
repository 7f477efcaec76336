export const Backup = () => null;
