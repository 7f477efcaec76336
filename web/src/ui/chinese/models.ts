/** The words for models, the budget, identity and cost, by their English. */
export const models = {};
