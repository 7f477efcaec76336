export const Skills = () => null;
