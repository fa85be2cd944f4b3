export const tags = (): string[] => [];
