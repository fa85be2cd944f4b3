export const destinations = (): string[] => [];
