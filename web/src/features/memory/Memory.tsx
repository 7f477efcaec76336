export const Memory = () => null;
