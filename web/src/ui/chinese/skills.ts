export const skills = {};

/** The daemon's words. */
export const skillsDaemon = { tool: {}, field: {}, value: {}, code: {}, outside: {}, private: {} };
