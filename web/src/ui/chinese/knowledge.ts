export const knowledge = {};

/** The daemon's words. */
export const knowledgeDaemon = { tool: {}, field: {}, value: {}, code: {}, outside: {}, private: {} };
