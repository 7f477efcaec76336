export const backupViews = {};
