export const knowledgeViews = {};
