import { createHash } from 'node:crypto';
import { findOnPath } from '../../../base/runtime/find-program';
import { causeOf, type Outside, type ProgramResult, runOutside } from '../outside-program';

const SERVICE = 'watchdeck';
const LABEL = "The system's keyring";
/** What `secret-tool` says where no keyring runs, as opposed to one that is locked. */
const NO_SERVICE = /not provided by any|Could not connect|Cannot autolaunch|No such file/i;

interface Call {
  argv: string[];
  input?: string;
}

/** One system's command line for its keyring. A value travels on stdin, never in arguments. */
interface KeyringProgram {
  probe: Call;
  store(account: string, value: string): Call;
  read(account: string): Call;
  /** Prints the value without asking to unlock anything, where the program can do that. */
  peek?(account: string): Call;
  remove(account: string): Call;
}

const attributes = (account: string): string[] => ['service', SERVICE, 'account', account];
const SECRET_TOOL: KeyringProgram = {
  probe: { argv: ['secret-tool', 'search', ...attributes('none')] },
  store: (account, input) => ({
    argv: ['secret-tool', 'store', `--label=Watchdeck: ${account}`, ...attributes(account)],
    input,
  }),
  read: (account) => ({ argv: ['secret-tool', 'lookup', ...attributes(account)] }),
  peek: (account) => ({ argv: ['secret-tool', 'search', ...attributes(account)] }),
  remove: (account) => ({ argv: ['secret-tool', 'clear', ...attributes(account)] }),
};

const item = (account: string): string[] => ['-s', SERVICE, '-a', account];
const KEYCHAIN: KeyringProgram = {
  probe: { argv: ['security', 'default-keychain'] },
  store: (account, value) => ({
    argv: ['security', '-i'],
    input: `add-generic-password -U ${item(account).join(' ')} -X ${Buffer.from(value).toString('hex')}\n`,
  }),
  read: (account) => ({ argv: ['security', 'find-generic-password', ...item(account), '-w'] }),
  remove: (account) => ({ argv: ['security', 'delete-generic-password', ...item(account)] }),
};

/** The desktop's keyring: the Secret Service on Linux, and the keychain on macOS. */
export class Keyring {
  private readonly program = process.platform === 'darwin' ? KEYCHAIN : SECRET_TOOL;
  /** Keeps the secrets of two state folders apart. */
  private readonly folderId: string;

  constructor(
    stateFolder: string,
    private readonly outside: Outside,
  ) {
    this.folderId = createHash('sha256').update(stateFolder).digest('hex').slice(0, 8);
  }

  /** Why there is no keyring to use, or undefined where there is one. A locked one counts. */
  async absence(): Promise<string | undefined> {
    const { env } = this.outside;
    const [name = ''] = this.program.probe.argv;
    const isSecretTool = this.program === SECRET_TOOL;
    if (isSecretTool && !env.DBUS_SESSION_BUS_ADDRESS && !env.XDG_RUNTIME_DIR) {
      return 'there is no desktop session';
    }
    if (findOnPath(name, env) === undefined) return `${name} is not installed`;
    const result = await this.run(this.program.probe);
    const isAbsent = result.code !== 0 && (!isSecretTool || NO_SERVICE.test(result.stderr));
    return isAbsent ? `no keyring answers (${causeOf(result)})` : undefined;
  }

  async store(name: string, value: string): Promise<void> {
    const result = await this.run(this.program.store(this.accountOf(name), value));
    if (result.code === 0) return;
    throw new Error(
      `${LABEL} did not take ${name} (${causeOf(result)}). If it is locked, unlock it.`,
    );
  }

  async read(name: string): Promise<string> {
    const result = await this.run(this.program.read(this.accountOf(name)));
    if (result.code === 0) return result.stdout;
    throw new Error(
      `${LABEL} did not give ${name} (${causeOf(result)}). It is locked, or the entry is gone: the operator can unlock it, or add the secret again.`,
    );
  }

  /** The value, where it can be had with no prompt. */
  async peek(name: string): Promise<string | undefined> {
    const call = this.program.peek?.(this.accountOf(name));
    return call && /^secret = (.+)$/m.exec((await this.run(call)).stdout)?.[1];
  }

  /** An entry that is gone already is no failure. */
  async remove(name: string): Promise<void> {
    await this.run(this.program.remove(this.accountOf(name)));
  }

  private accountOf(name: string): string {
    return `${name}@${this.folderId}`;
  }

  private run({ argv, input }: Call): Promise<ProgramResult> {
    return runOutside(LABEL, argv, this.outside, input);
  }
}
