export const Knowledge = () => null;
