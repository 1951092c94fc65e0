/** The arguments before `--`, which ends the options. */
export function optionsIn(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** What the user gave for an option, as `--name VALUE` or `--name=VALUE`. */
export function valuesOf(args: string[], name: string): string[] {
  return optionsIn(args).flatMap((arg, index, options) => {
    if (arg === name) return options[index + 1] ?? [];
    return arg.startsWith(`${name}=`) ? arg.slice(name.length + 1) : [];
  });
}
