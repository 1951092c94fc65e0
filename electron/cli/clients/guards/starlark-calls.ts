/** Reads the part of Starlark in which Codex's rules are written: calls, lists and named values. */

type Value = string | Value[];

export interface Calls {
  calls: { name: string; args: Record<string, Value> }[];
  /** False where the file also holds code, which may make further calls. */
  isComplete: boolean;
}

const TOKEN =
  /#.*|r?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\w+|\S/g;
const STRING = /^(r?)("""|'''|"|')([\s\S]*)\2$/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

class NotLiteral extends Error {}

class Reader {
  private position = 0;
  private readonly named = new Map<string, Value>();

  constructor(private readonly tokens: string[]) {}

  readAll(): Calls {
    const found: Calls = { calls: [], isComplete: true };
    while (this.position < this.tokens.length) {
      const start = this.position;
      try {
        const name = this.take();
        if (this.skip('=')) this.named.set(name, this.value());
        else if (this.skip('(')) found.calls.push({ name, args: this.args() });
        else throw new NotLiteral();
      } catch (error) {
        if (!(error instanceof NotLiteral)) throw error;
        found.isComplete = false;
        this.position = start + 1;
      }
    }
    return found;
  }

  /** An argument with no name is kept under its position. */
  private args(): Record<string, Value> {
    const args: Record<string, Value> = {};
    for (let index = 0; !this.skip(')'); index += 1) {
      const name = this.tokens[this.position + 1] === '=' ? this.take() : String(index);
      this.skip('=');
      args[name] = this.value();
      this.skip(',');
    }
    return args;
  }

  private value(): Value {
    if (this.skip('[')) return this.list();
    const token = this.take();
    const [, raw, , text] = STRING.exec(token) ?? [];
    if (text === undefined) {
      const value = this.named.get(token);
      if (value === undefined) throw new NotLiteral();
      return value;
    }
    return raw ? text : text.replace(/\\(.)/g, (_all, char: string) => ESCAPES[char] ?? char);
  }

  private list(): Value[] {
    const items: Value[] = [];
    while (!this.skip(']')) {
      items.push(this.value());
      this.skip(',');
    }
    return items;
  }

  private take(): string {
    const token = this.tokens[this.position];
    if (token === undefined) throw new NotLiteral();
    this.position += 1;
    return token;
  }

  private skip(token: string): boolean {
    const isNext = this.tokens[this.position] === token;
    if (isNext) this.position += 1;
    return isNext;
  }
}

export function readStarlarkCalls(text: string): Calls {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith('#'));
  return new Reader(tokens).readAll();
}
