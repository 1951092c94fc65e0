/**
 * What a terminal sends for Ctrl with this key: its control character, or a longer form once a
 * client has turned on kitty's keyboard protocol or xterm's modifyOtherKeys.
 */
export function controlKeyForms(key: string): string[] {
  const code = key.charCodeAt(0);
  return [
    String.fromCharCode(code % 32),
    `\u001b[${code};5u`,
    `\u001b[${code};5:1u`,
    `\u001b[27;5;${code}~`,
  ];
}
