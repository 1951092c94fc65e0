type Expression = string | Expression[];

export interface Attempt {
  /** A path, a service's name or an address. */
  target: string;
  isFolder?: boolean;
  /** The command made this terminal itself. */
  isOwnPty?: boolean;
}

function parse(text: string): Expression[][] {
  const open: Expression[][] = [[]];
  for (const [token] of text.matchAll(/#?"[^"]*"|[()]|[^\s()]+/g)) {
    if (token === '(') {
      open.push([]);
    } else {
      const finished = token === ')' ? open.pop() : token.replace(/^#?"|"$/g, '');
      if (finished === undefined || open.length === 0) throw new Error('A bracket too many.');
      open.at(-1)?.push(finished);
    }
  }
  if (open.length !== 1) throw new Error('A bracket is left open.');
  return open[0] as Expression[][];
}

/**
 * Reads a `sandbox-exec` command line as public sources say that Seatbelt does: the last matching
 * rule decides, and a rule for the very operation beats a wildcard. It is no proof that Seatbelt does.
 */
export function modelOf(argv: string[]) {
  const rules = parse(argv[argv.indexOf('-p') + 1] ?? '').slice(1);
  const definitions = argv.filter((_word, index) => argv[index - 1] === '-D');
  const parameters = new Map(
    definitions.map((word) => word.split(/=(.*)/s, 2) as [string, string]),
  );

  function textOf(value: Expression | undefined): string {
    const text = Array.isArray(value) ? parameters.get(String(value[1])) : value;
    if (text === undefined) throw new Error(`${value} is not defined.`);
    return text;
  }

  function matches(filter: Expression, attempt: Attempt): boolean {
    const [kind, first, ...rest] = filter as Expression[];
    const { target } = attempt;
    const inner = (one: Expression | undefined) => matches(one ?? [], attempt);
    switch (kind) {
      case 'literal':
      case 'global-name':
        return target === textOf(first);
      case 'subpath':
        return `${target}/`.startsWith(`${textOf(first)}/`.replace('//', '/'));
      case 'regex':
        return new RegExp(textOf(first)).test(target);
      case 'vnode-type':
        return attempt.isFolder === true;
      case 'extension':
        return attempt.isOwnPty === true;
      case 'require-all':
        return [first, ...rest].every(inner);
      case 'require-not':
        return !inner(first);
      case 'local':
      case 'remote':
        if (first === 'unix-socket') return inner(rest[0]);
        return rest[0] === target || (rest[0] === '*:*' && !target.startsWith('/'));
      default:
        throw new Error(`The model knows no filter ${kind}.`);
    }
  }

  function decidingRule(operation: string, attempt: Attempt) {
    const lastFor = (covers: (name: string) => boolean) =>
      rules.findLast(([, ...parts]) => {
        if (!parts.some((part) => typeof part === 'string' && covers(part))) return false;
        const filters = parts.filter((part) => Array.isArray(part) && part[0] !== 'with');
        return filters.length === 0 || filters.some((filter) => matches(filter, attempt));
      });
    return (
      lastFor((name) => name === operation) ??
      lastFor((name) => name.endsWith('*') && operation.startsWith(name.slice(0, -1))) ??
      lastFor((name) => name === 'default')
    );
  }

  const allows = (operation: string, target: string, more: Partial<Attempt> = {}) =>
    decidingRule(operation, { target, ...more })?.[0] === 'allow';
  const accessTo = (path: string) => {
    if (allows('file-write-data', path)) return 'write';
    return allows('file-read-data', path) ? 'read' : 'hidden';
  };
  return { allows, accessTo, decidingRule };
}
