export const memoryViews = {};
