export const memory = {};

/** The daemon's words. */
export const memoryDaemon = { tool: {}, field: {}, value: {}, code: {}, outside: {}, private: {} };
