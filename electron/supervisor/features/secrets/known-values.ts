import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { parseEnv } from 'node:util';
import type { Masker } from '../../base/masking/masker';
import { readGitFile } from '../../engine/sandbox/git-config';
import type { Environment } from '../../engine/sessions/environment';

const SECRET_NAME =
  /PASS(WORD|WD|PHRASE)|SECRET|CREDENTIAL|(^|_)(PASS|PW|TOKEN|KEY|APIKEY|PAT|AUTH|DSN|COOKIE|SALT|WEBHOOK)(_|$)|TOKEN$|._PWD$/i;
/** Such a variable says where a secret is, or something about it. */
const HARMLESS_NAME =
  /PUBLI(C|SHABLE)|^GIT_CONFIG_KEY|_(FILE|PATH|DIR|SOCK|ID|NAME|TYPE|HOST|DOMAIN|USER(NAME)?|METHOD|PROVIDER)$/i;
const HARMLESS_VALUE =
  /^(\d{0,5}|true|false|yes|no|on|off|null|none|required|\$\{?\w+\}?|[~.]?\/[\w.-]+\/[\w./-]*)$/i;
/** A password in a URL, and in a connection string. */
const EMBEDDED = /:\/\/[^\s/:@]*:([^\s/]+)@|\b(?:password|pwd|AccountKey)=([^\s;&]+)/gi;
const USUAL_FILES = ['.env', '.env.local', '.env.development', '.env.production', '.envrc'];
const NAMED_FILE = /(?<![\w./-])[\w./-]{0,200}\.env(?:\.[\w.-]+)?(?![\w.-])/g;
const TEMPLATE_FILE = /\.(example|sample|template|dist)$/;
const MAX_NAMED_FILES = 8;

/** Finds the passwords in environments and `.env` files, for the masker. */
export class KnownValues {
  private readonly seenEnvironments = new WeakSet<Environment>();
  /** By path, what told its last version from the next. */
  private readonly seenFiles = new Map<string, string>();

  constructor(private readonly masker: Masker) {}

  learnVariables(env: Environment): void {
    if (this.seenEnvironments.has(env)) return;
    this.seenEnvironments.add(env);
    for (const [name, value] of Object.entries(env)) {
      for (const [whole, inUrl, inList] of value.matchAll(EMBEDDED)) {
        const password = inUrl ?? inList ?? '';
        this.masker.learn(password, whole);
        this.masker.learn(percentDecode(password));
      }
      const isPlainUrl = /^\w+:\/\//.test(value) && !/WEBHOOK|DSN/i.test(name);
      if (
        !SECRET_NAME.test(name) ||
        HARMLESS_NAME.test(name) ||
        HARMLESS_VALUE.test(value) ||
        isPlainUrl
      )
        continue;
      for (const quote of ['', '"', "'"]) this.masker.learn(value, `${name}=${quote}${value}`);
    }
  }

  /** The usual files of these folders, and those that the command names. One look at each. */
  learnFiles(workspace: string, cwd = workspace, command = ''): void {
    const named = command.includes('.env') ? (command.match(NAMED_FILE) ?? []) : [];
    const paths = [
      ...USUAL_FILES.flatMap((name) => [resolve(workspace, name), resolve(cwd, name)]),
      ...named.slice(0, MAX_NAMED_FILES).map((name) => resolve(cwd, name)),
    ];
    for (const path of new Set(paths)) if (!TEMPLATE_FILE.test(path)) this.learnFile(path);
  }

  private learnFile(path: string): void {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      const version = stats && `${stats.ctimeMs} ${stats.size}`;
      if (version === undefined || this.seenFiles.get(path) === version) return;
      this.seenFiles.set(path, version);
      this.learnVariables(parseEnv(readGitFile(path)) as Environment);
    } catch {
      // What Watchdeck cannot read, a command cannot print.
    }
  }
}
