import { type IFunctionIdentifier, type ITheme, Terminal } from '@xterm/xterm';

const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** Device attributes, status and cursor reports, mode reports, the version and window reports. */
const QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
  { final: 't' },
];
const SETTING_QUERY: IFunctionIdentifier = { intermediates: '$', final: 'q' };
const COLOUR_COMMANDS = [4, 10, 11, 12];
const LINK_COMMAND = 8;

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function currentTheme(): ITheme {
  const colours = COLOURS.flatMap((name) => [
    [name, token(`ansi-${name}`)],
    [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, token(`ansi-${name}`)],
  ]);
  return {
    ...Object.fromEntries(colours),
    background: token('inset'),
    foreground: token('text'),
    cursor: token('text'),
    cursorAccent: token('inset'),
    selectionBackground: token('line-strong'),
  };
}

/**
 * A terminal that only ever sends what the operator types. The supervisor's own terminal answers
 * the program's queries, and a second answer would reach it as stray input. Links stay text.
 */
export function createScreen(theme: ITheme): Terminal {
  const terminal = new Terminal({
    fontFamily: token('font-code'),
    fontSize: 13,
    lineHeight: 1.2,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme,
  });
  const swallow = (): boolean => true;
  for (const query of QUERIES) terminal.parser.registerCsiHandler(query, swallow);
  terminal.parser.registerDcsHandler(SETTING_QUERY, swallow);
  for (const command of [...COLOUR_COMMANDS, LINK_COMMAND]) {
    terminal.parser.registerOscHandler(command, swallow);
  }
  return terminal;
}
