/** From the places in a text where a part of a glob may start, gives those where it may end. */
type Part = (text: string, starts: ReadonlySet<number>) => ReadonlySet<number>;

const TOKEN = /\\.|\*\*+\/?|\[[!^]?[^\]]+\]|\{\w\.\.\w\}|./gsu;
const GROUPS: Record<string, { separator: string; closer: string }> = {
  '{': { separator: ',', closer: '}' },
  '(': { separator: '|', closer: ')' },
};

function oneCharacter(accepts: (character: string) => boolean): Part {
  return (text, starts) => {
    const accepted = [...starts].filter((at) => at < text.length && accepts(text.charAt(at)));
    return new Set(accepted.map((at) => at + 1));
  };
}

function anyRun({ crossesSlashes }: { crossesSlashes: boolean }): Part {
  return (text, starts) => {
    const ends = new Set(starts);
    // A set's loop also visits what is added during it.
    for (const at of ends) {
      if (at < text.length && (crossesSlashes || text[at] !== '/')) ends.add(at + 1);
    }
    return ends;
  };
}

function inOrder(parts: Part[]): Part {
  return (text, starts) => parts.reduce((places, part) => part(text, places), starts);
}

function anyOf(choices: Part[]): Part {
  return (text, starts) => new Set(choices.flatMap((choice) => [...choice(text, starts)]));
}

/** `members` is what stands between the brackets, such as `!a-f0`. */
function characterClass(members: string): Part {
  const isNegated = /^[!^]./.test(members);
  const ranges = [...members.slice(isNegated ? 1 : 0).matchAll(/(.)(?:-(.))?/gs)];
  const isMember = (character: string): boolean =>
    ranges.some(([, first = '', last = first]) => first <= character && character <= last);
  return oneCharacter((character) => character !== '/' && isMember(character) !== isNegated);
}

function partOf(token: string): Part {
  if (token === '?') return oneCharacter((character) => character !== '/');
  if (token === '*') return anyRun({ crossesSlashes: false });
  if (token.startsWith('**')) {
    const run = anyRun({ crossesSlashes: true });
    return token.endsWith('/') ? anyOf([inOrder([]), inOrder([run, partOf('/')])]) : run;
  }
  if (/^[[{]./s.test(token)) return characterClass(token.slice(1, -1).replace('..', '-'));
  return oneCharacter((character) => character === token.at(-1));
}

/** Takes tokens up to one of `stops`, which it leaves. */
function readSequence(tokens: string[], stops: string[]): Part {
  const parts: Part[] = [];
  for (let token = tokens[0]; token !== undefined && !stops.includes(token); token = tokens[0]) {
    tokens.shift();
    const group = GROUPS[token];
    if (group === undefined) {
      parts.push(partOf(token));
      continue;
    }
    const choices: Part[] = [];
    do {
      choices.push(readSequence(tokens, [group.separator, group.closer]));
    } while (tokens.shift() === group.separator);
    parts.push(anyOf(choices));
  }
  return inOrder(parts);
}

/**
 * Matches in time that grows with the glob's length times the text's. Glob libraries build regular
 * expressions that backtrack, with which an agent's glob could hold the supervisor for hours.
 */
export function globMatcher(glob: string): (text: string) => boolean {
  const isNegated = glob.startsWith('!');
  const whole = readSequence([...(glob.slice(isNegated ? 1 : 0).match(TOKEN) ?? [])], []);
  return (text) => whole(text, new Set([0])).has(text.length) !== isNegated;
}
