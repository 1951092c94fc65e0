import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual as isSame } from 'node:util';
import fc from 'fast-check';
import { expect } from 'vitest';
import { AgentClient } from '../../electron/gateway/agent-client';
import {
  type Node,
  readTree,
  type Tree,
} from '../../electron/supervisor/features/changes/testing/tree';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import type { Deck } from './deck';

const path = fc.constantFrom('a', 'b', 'c', 'a/a', 'a/b', 'b/a', 'b/c', 'a/a/a', 'a/b/c', 'c/a/b');
const number = fc.integer({ min: 100, max: 999 });

/** Shell commands on a few fixed relative paths. Every file has one line, so none can be merged. */
const operation = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(path, number)
      .map(([to, n]) => `mkdir -p ${dirname(to)}; echo ${n} > ${to}`),
  },
  fc.tuple(path, path).map(([from, to]) => `mv -T ${from} ${to}`),
  fc.tuple(path, path).map(([from, to]) => `cp -RT ${from} ${to}`),
  path.map((gone) => `rm -rf ./${gone}`),
  fc.tuple(path, path).map(([target, at]) => `ln -sT ${target} ${at}`),
  fc.tuple(fc.constantFrom('700', '750', '755'), path).map(([mode, at]) => `chmod ${mode} ${at}`),
  fc
    .tuple(path, number)
    .map(
      ([at, n]) =>
        `[ -f ${at} ] && touch -r ${at} time && echo ${n} > ${at} && touch -r time ${at}; rm -f time`,
    ),
  fc
    .tuple(path, number)
    .map(([at, n]) => `mkdir -p ${at}/d/e/f/empty && echo ${n} > ${at}/d/e/f/g`),
);
const step = fc.record({
  kind: fc.constantFrom('agent', 'agent', 'second agent', 'user', 'undo', 'undo', 'undo'),
  script: fc.array(operation, { minLength: 1, maxLength: 5 }).map((lines) => lines.join('\n')),
  back: fc.integer({ min: 1, max: 4 }),
});

interface Action {
  id: string;
  before: Tree;
  after: Tree;
}

function changedPaths({ before, after }: Omit<Action, 'id'>) {
  const paths = Object.keys({ ...before, ...after }).sort();
  return paths.filter((each) => !isSame(before[each], after[each]));
}

function foldersAbove(each: string): string[] {
  return dirname(each) === '.' ? [] : [dirname(each), ...foldersAbove(dirname(each))];
}

function reversed(now?: Node, before?: Node, after?: Node): Node | undefined {
  if (isSame(now, after)) return before;
  if (![now, before, after].every((node) => node?.type === 'file')) return now;
  const mode = now.mode === after.mode ? before.mode : now.mode;
  if (now.content === after.content) return { ...before, mode };
  return [after.content, now.content].includes(before.content) ? { ...now, mode } : now;
}

function contentOf(node: Node | undefined) {
  return node?.type === 'file' ? node.content : undefined;
}

/** The model: the tree that undoing an action must leave. A content that cannot go back is spared. */
function afterUndo(now: Tree, action: Action, spared: string[] = []): Tree {
  const tree = afterReversal(now, action, spared);
  const paths = changedPaths(action);
  const lost = paths.flatMap((each) => {
    const content = contentOf(action.before[each]);
    const isInPlace = [action.after[each], tree[each]].some((node) => contentOf(node) === content);
    return !content || isInPlace ? [] : [content];
  });
  const copies = paths.filter(
    (each) => lost.includes(contentOf(now[each])) && contentOf(tree[each]) !== contentOf(now[each]),
  );
  return copies.length > 0 ? afterUndo(now, action, [...spared, ...copies]) : tree;
}

function afterReversal(now: Tree, action: Action, spared: string[]): Tree {
  const tree = { ...now };
  const paths = changedPaths(action);
  for (const each of paths.toReversed()) {
    if (spared.includes(each)) continue;
    const node = reversed(now[each], action.before[each], action.after[each]);
    const holdsFiles = Object.keys(tree).some((other) => other.startsWith(`${each}/`));
    if (now[each]?.type === 'folder' && node?.type !== 'folder' && holdsFiles) continue;
    if (node) tree[each] = node;
    else delete tree[each];
  }
  for (const each of paths.filter((candidate) => tree[candidate] && !now[candidate])) {
    if (foldersAbove(each).some((above) => tree[above] && tree[above].type !== 'folder')) {
      delete tree[each];
      continue;
    }
    for (const above of foldersAbove(each)) {
      tree[above] ??= paths.includes(above)
        ? action.before[above]
        : { type: 'folder', mode: 0o755 };
    }
  }
  return tree;
}

/** Drives a real supervisor through random steps, and holds each record and each undo to the model. */
export class UndoModel {
  private readonly actions: Action[] = [];
  private readonly sessions: string[] = [];
  private clients: AgentClient[] = [];
  /** How many undos wrote something. */
  undos = 0;

  constructor(private readonly deck: Deck) {
    // The test signals commands through this folder, which checkpoints leave out.
    mkdirSync(join(deck.workspace, 'node_modules'));
  }

  /** Every `disasterEvery`th step runs through lost events or a killed supervisor, in turn. */
  async run(seed: number, numRuns: number, disasterEvery: number): Promise<void> {
    this.sessions.push(await this.deck.session(), await this.deck.session());
    await this.attach();
    for (const [index, { kind, script, back }] of fc.sample(step, { seed, numRuns }).entries()) {
      const disaster = (index + 1) / disasterEvery;
      if (Number.isInteger(disaster)) {
        await this.record(() => (disaster % 2 ? this.overflow(script) : this.crash(script)));
        await this.undo(1);
      } else if (kind === 'user') {
        execFileSync('bash', ['-c', `${script}\ntrue`], {
          cwd: this.deck.workspace,
          stdio: 'ignore',
        });
      } else if (kind === 'undo') {
        await this.undo(back);
      } else {
        await this.record(() => this.bash(script, kind === 'agent' ? 0 : 1));
      }
    }
    for (const client of this.clients) client.channel.close();
  }

  private async attach(): Promise<void> {
    const { places, workspace } = this.deck;
    const attach = (session_id: string) => AgentClient.attach(places, { workspace, session_id });
    this.clients = await Promise.all(this.sessions.map(attach));
  }

  private async bash(command: string, agent = 0): Promise<string> {
    const call = { tool: 'Bash', input: { command, yield_time_ms: 30_000 } };
    const { facts } = await this.clients[agent].request('agent.call', call);
    expect(facts).toMatchObject({ ending: 'exited' });
    return facts.execution_id as string;
  }

  private async record(act: () => Promise<string | undefined>): Promise<void> {
    const before = readTree(this.deck.workspace);
    const id = await act();
    if (id === undefined) return;
    const action = { id, before, after: readTree(this.deck.workspace) };
    const paths = changedPaths(action);
    const isListed = (each: string) =>
      (before[each] && action.after[each]) || !paths.some((other) => dirname(other) === each);
    const { changes, missing } = await this.deck.call('changes.get', { id });
    expect(missing).toBeUndefined();
    expect(changes.map((change) => change.path.replace(/\/$/, '')).sort()).toEqual(
      paths.filter(isListed),
    );
    if (paths.length > 0) this.actions.push(action);
  }

  private async undo(back: number): Promise<void> {
    const action = this.actions.at(-back);
    if (action === undefined) return;
    const expected = afterUndo(readTree(this.deck.workspace), action);
    const request = { id: action.id, include_doubtful: true };
    await this.record(async () => {
      const { fingerprint } = await this.deck.call('changes.plan_undo', request);
      const { undo_id } = await this.deck.call('changes.undo', { ...request, fingerprint });
      if (undo_id) this.undos += 1;
      return undo_id;
    });
    expect(readTree(this.deck.workspace)).toEqual(expected);
  }

  private async awaitSignal(name: string): Promise<void> {
    const file = join(this.deck.workspace, 'node_modules', name);
    await waitFor(() => existsSync(file));
    rmSync(file);
  }

  /** The script runs while the kernel's queue is full, so none of its events is delivered. */
  private async overflow(script: string): Promise<string> {
    const wait = 'touch node_modules/ready; until rm node_modules/go; do sleep 0.02; done';
    const id = this.bash(`${wait}\n${script}\necho $RANDOM > unheard; touch node_modules/done`);
    await this.awaitSignal('ready');
    const { pid } = await this.deck.call('system.hello', {});
    const watcher = readdirSync(`/proc/${pid}/task`)
      .flatMap(
        (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
      )
      .find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').endsWith('\0watch\0'));
    process.kill(Number(watcher), 'SIGSTOP');
    try {
      const limit = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
      for (let events = 0; events <= limit; events += 3) {
        writeFileSync(join(this.deck.workspace, 'flood'), '');
        rmSync(join(this.deck.workspace, 'flood'));
      }
      writeFileSync(join(this.deck.workspace, 'node_modules/go'), '');
      await this.awaitSignal('done');
    } finally {
      process.kill(Number(watcher), 'SIGCONT');
    }
    return id;
  }

  private async crash(script: string): Promise<string> {
    this.bash(`${script}\necho $RANDOM > unheard; touch node_modules/done; sleep 600`).catch(
      () => {},
    );
    await this.awaitSignal('done');
    await this.deck.stopSupervisor('SIGKILL');
    await this.deck.serve();
    await this.attach();
    return (await this.deck.history(this.sessions[0]))[0].execution_id;
  }
}
