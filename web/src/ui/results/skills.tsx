export const skillsViews = {};
