export const backup = {};

/** The daemon's words. */
export const backupDaemon = { tool: {}, field: {}, value: {}, code: {}, outside: {}, private: {} };
