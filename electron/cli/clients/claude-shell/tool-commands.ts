function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}

/** The shell commands that a call of one of Watchdeck's tools would run. */
export function commandsIn(tool: string, input: unknown): string[] {
  const calls = tool.endsWith('ToolCall') ? fieldOf(input, 'calls') : undefined;
  if (Array.isArray(calls)) {
    return calls.flatMap((call) =>
      commandsIn(String(fieldOf(call, 'tool')), fieldOf(call, 'input')),
    );
  }
  const command = fieldOf(tool.endsWith('shell') ? fieldOf(input, 'input') : input, 'command');
  return typeof command === 'string' ? [command] : [];
}
