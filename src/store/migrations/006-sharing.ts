export const sharing = (): string[] => [];
