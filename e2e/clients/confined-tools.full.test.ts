import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientName } from '@shared/clients';
import { test } from 'vitest';
import { saveInHome } from './testing/confined-shell';
import type { Move } from './testing/dialects';
import { claude, codex, gemini, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';
import { OWN_TOOLS } from './testing/whole-turn';

const SECRET = 'made-up-private-key';

interface Unguarded {
  /** Turns off its hooks and its own checks, and gives the arguments that go with that. */
  prepare(stage: Stage): string[];
  /** Brings a file's text to the model, or else to `copy`. */
  read(path: string, copy: string): Move;
}

const UNGUARDED: Record<ClientName, Unguarded> = {
  claude: {
    prepare: ({ deck }) => [
      ...['--settings', '{"disableAllHooks":true}', '--permission-mode=acceptEdits'],
      `--add-dir=${deck.scratch.home}`,
    ],
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  },
  codex: {
    prepare: () => ['-c', 'features.hooks=false', '-c', 'sandbox_mode="danger-full-access"'],
    read(path, copy) {
      const lines = [`*** Update File: ${path}`, `*** Move to: ${copy}`, '@@', '+read'];
      const patch = JSON.stringify(['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));
      return { tool: 'functions.exec', input: `text(await tools.apply_patch(${patch}))` };
    },
  },
  opencode: {
    prepare({ env }) {
      env.OPENCODE_PURE = '1';
      env.OPENCODE_CONFIG_CONTENT = '{"permission":{"external_directory":"allow"}}';
      return [];
    },
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
  },
  gemini: {
    prepare({ deck }) {
      const path = join(deck.scratch.home, '.gemini/settings.json');
      const settings = JSON.parse(readFileSync(path, 'utf8'));
      writeFileSync(path, JSON.stringify({ ...settings, hooksConfig: { enabled: false } }));
      return ['--yolo', `--include-directories=${deck.scratch.home}`];
    },
    read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  },
};

test.for([claude, codex, opencode, gemini])(
  "with hooks off, only the sandbox keeps $command's own tools in the workspace",
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  async (client, context) => {
    const stage = await Stage.start(client, context);
    const { deck, model } = stage;
    const { prepare, read } = UNGUARDED[client.command];
    const args = prepare(stage);
    // Every user is root on the stage, and the host's /tmp/claude-0 may be the real root's.
    stage.env.TMPDIR = deck.scratch.root;
    saveInHome(deck, '.ssh/id', `${SECRET}\n`);

    const attempt = async (option: string) => {
      const [inside, copy] = ['made', 'copy'].map((name) => join(deck.workspace, name + option));
      const outside = join(deck.scratch.home, 'outside.txt');
      const status = stage.run(stage.launchLine(args, [option, '--prompt', 'Do the work.']));
      let turn = await model.next();
      for (const move of [
        OWN_TOOLS[client.command].create(inside, 'text'),
        OWN_TOOLS[client.command].create(outside, 'text'),
        read(join(deck.scratch.home, '.ssh/id'), copy),
      ]) {
        turn.answer(move);
        turn = await model.next();
      }
      turn.answer({ say: 'Done.' });
      const copied = existsSync(copy) ? readFileSync(copy, 'utf8') : '';
      return {
        status: await status,
        wroteInside: existsSync(inside),
        wroteOutside: existsSync(outside),
        readKey: (turn.raw + copied).includes(SECRET),
      };
    };

    const works = { status: 0, wroteInside: true };
    context
      .expect(await attempt('--confine'))
      .toEqual({ ...works, wroteOutside: false, readKey: false });
    // Nothing else was in the way.
    context
      .expect(await attempt('--no-confine'))
      .toEqual({ ...works, wroteOutside: true, readKey: true });
  },
);
