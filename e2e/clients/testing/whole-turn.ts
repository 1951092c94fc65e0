import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientName } from '@shared/clients';
import type { TestContext } from 'vitest';
import { setOperatorQuit } from '../../../electron/gateway/quit-marker';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import type { Move } from './dialects';
import type { RealClient } from './real-clients';
import { Stage } from './stage';

export const PROMPT = 'Pick a colour.';
const PATIENCE_MS = 60_000;

const OPTIONS = ['Red', 'Blue'].map((label) => ({ label, description: `Paint it ${label}` }));
const QUESTION = { question: 'Which colour?', header: 'Colour', options: OPTIONS };

interface OwnTools {
  /** Its arguments to start its terminal UI on a prompt. */
  args: string[];
  create(path: string, line: string): Move;
  question: Move;
}

function patchCall(path: string, line: string): Move {
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch`;
  return {
    tool: 'functions.exec',
    input: `text(await tools.apply_patch(${JSON.stringify(patch)}))`,
  };
}

/** How a model calls each client's own tools. */
export const OWN_TOOLS: Record<ClientName, OwnTools> = {
  claude: {
    args: [PROMPT],
    create: (file_path, line) => ({ tool: 'Write', input: { file_path, content: `${line}\n` } }),
    question: {
      tool: 'AskUserQuestion',
      input: { questions: [{ ...QUESTION, multiSelect: false }] },
    },
  },
  codex: {
    args: [PROMPT],
    create: patchCall,
    question: {
      tool: 'functions.request_user_input',
      input: { questions: [{ ...QUESTION, id: 'colour' }] },
    },
  },
  opencode: {
    args: ['--prompt', PROMPT],
    create: (filePath, line) => ({ tool: 'write', input: { filePath, content: `${line}\n` } }),
    question: { tool: 'question', input: { questions: [QUESTION] } },
  },
  gemini: {
    args: ['-i', PROMPT],
    create: (file_path, line) => ({
      tool: 'write_file',
      input: { file_path, content: `${line}\n` },
    }),
    question: { tool: 'ask_user', input: { questions: [{ ...QUESTION, type: 'choice' }] } },
  },
};

/** A real client in its terminal UI, and what the operator sees of its turn. */
export class WatchedTurn {
  readonly tools: OwnTools;
  readonly press: (keys: string) => void;

  constructor(
    readonly stage: Stage,
    args: string[] = [],
  ) {
    this.tools = OWN_TOOLS[stage.client.command];
    this.press = stage.runOnTerminal(stage.launchLine([...args, ...this.tools.args]));
  }

  async session() {
    return (await this.stage.deck.call('sessions.list', {}))[0];
  }

  state(state: string) {
    return waitFor(async () => {
      const session = await this.session();
      return session?.agent_state === state && session;
    }, PATIENCE_MS);
  }

  async inbox() {
    const { cards, items } = await this.stage.deck.call('system.snapshot', {});
    return [...cards, ...items];
  }

  entry(kind: string): Promise<any> {
    return waitFor(
      async () => (await this.inbox()).find((entry) => entry.kind === kind),
      PATIENCE_MS,
    );
  }

  shows(text: RegExp) {
    return waitFor(() => text.test(this.stage.shown()), PATIENCE_MS);
  }

  async details() {
    const session_id = (await this.session()).id;
    const { events } = await this.stage.deck.call('sessions.transcript', { session_id });
    return events.map(({ detail }) => detail);
  }
}

interface Differences {
  /** Changes the user's configuration before the client starts. */
  prepare?(stage: Stage): void;
  /** Gets past the client's own prompt about an ordinary edit, where it shows one. */
  allowEdit?(watched: WatchedTurn): Promise<void>;
  /** Where the client asks about an edit that was allowed on a card. */
  confirmAgain?(watched: WatchedTurn): Promise<void>;
}

/** A prompt, an edit, one with Watchdeck away, a denied and an allowed card, and the turn's end. */
export async function wholeTurn(
  client: RealClient,
  context: TestContext,
  differences: Differences = {},
) {
  const { expect } = context;
  const stage = await Stage.start(client, context);
  const { deck, model } = stage;
  writeFileSync(
    join(deck.places.config, 'config.yml'),
    'protected_paths: { read_only: [guarded.txt] }\n',
  );
  differences.prepare?.(stage);
  const watched = new WatchedTurn(stage);
  const [plain, guarded] = ['colour.txt', 'guarded.txt'].map((name) => join(deck.workspace, name));

  let turn = await model.next();
  expect(await watched.state('working')).toMatchObject({ title: PROMPT });
  turn.answer(watched.tools.create(plain, 'blue'));
  await differences.allowEdit?.(watched);
  turn = await model.next();
  expect(readFileSync(plain, 'utf8')).toBe('blue\n');
  expect(await watched.inbox()).toEqual([]);

  await deck.stopSupervisor();
  setOperatorQuit(deck.places, true);
  turn.answer(watched.tools.create(guarded, 'grey'));
  turn = await model.next();
  expect(turn.news).toContain('Watchdeck could not check this call');
  expect(existsSync(guarded)).toBe(false);
  await deck.serve();

  turn.answer(watched.tools.create(guarded, 'red'));
  const card = await watched.entry('file_edit');
  expect(card).toMatchObject({ paths: [guarded], diff: expect.stringContaining('+red') });
  await watched.state('asking');
  await deck.cli(['deny', card.id, '--note', 'Leave that alone']);
  turn = await model.next();
  expect(turn.news).toContain('Leave that alone');
  expect(existsSync(guarded)).toBe(false);

  turn.answer(watched.tools.create(guarded, 'green'));
  await deck.cli(['approve', (await watched.entry('file_edit')).id]);
  await differences.confirmAgain?.(watched);
  turn = await model.next();
  expect(readFileSync(guarded, 'utf8')).toBe('green\n');
  await watched.state('working');

  turn.answer({ say: 'It is blue now.' });
  expect(await watched.state('finished')).toMatchObject({ last_message: 'It is blue now.' });
  expect(await watched.inbox()).toMatchObject([{ kind: 'finished', text: 'It is blue now.' }]);
  expect(await watched.details()).toMatchObject([
    { kind: 'prompt', by: 'operator', text: PROMPT },
    { kind: 'edit', changes: [{ kind: 'created', path: 'colour.txt', diff: '+blue' }] },
    { kind: 'edit', changes: [], error: expect.stringContaining('Leave that alone') },
    { kind: 'edit', changes: [{ path: 'guarded.txt', diff: '+green' }] },
    { kind: 'turn_end', ending: 'finished', tokens: { input: 5, output: 5 } },
  ]);
  return watched;
}

/** Replies to the finished turn from the inbox, and gives the request that the model then gets. */
export async function reply(watched: WatchedTurn, text: string) {
  const { deck, model } = watched.stage;
  await deck.cli(['answer', (await watched.entry('finished')).id, text]);
  return model.next();
}

/** Answers the client's own prompt about an edit from the inbox. */
export async function approveInInbox(watched: WatchedTurn): Promise<void> {
  const { id, diff } = await watched.entry('permission');
  await watched.state('asking');
  if (!diff.includes('+blue')) throw new Error(`The item shows another diff: ${diff}`);
  await watched.stage.deck.cli(['approve', id]);
}
