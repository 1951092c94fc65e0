/** What the supervisor's terminals answer to a program that asks, and then picks its own colours by. */
export const TERMINAL_COLOURS = { foreground: '#e5e5e5', background: '#111419' } as const;
