export const identities = (): string[] => [];
