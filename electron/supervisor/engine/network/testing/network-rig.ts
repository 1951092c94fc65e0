import { onTestFinished } from 'vitest';
import { Rig, type RigOptions } from '../../../../tools/testing/rig';
import { waitFor } from '../../../testing/wait-for';
import { startSite } from './sites';

/** A site that ends with the test. */
export async function site(...parameters: Parameters<typeof startSite>) {
  const started = await startSite(...parameters);
  onTestFinished(started.close);
  return started;
}

/** A real supervisor whose only name service is `names`. */
export async function networkRig(names: Record<string, string[]> = {}, options: RigOptions = {}) {
  const lookups: string[] = [];
  const rig = await Rig.start({
    ...options,
    resolver: async (name) => {
      lookups.push(name);
      if (names[name] === undefined) throw new Error(`No address for ${name}`);
      return names[name];
    },
  });
  const recordOf = (id: string) => rig.supervisor.executions.get(id);

  /** Starts a command with these hosts, and approves its card. */
  async function start(command: string, network?: string[], tool = 'Bash') {
    const permissions = network && {
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { network },
      justification: 'The test needs it.',
    };
    const job = {
      action: 'run',
      input: { command, async: true, ...permissions },
      reasoning: 'Test.',
    };
    const call = rig.call(
      tool,
      tool === 'shell' ? job : { command, yield_time_ms: 250, ...permissions },
    );
    const card = network && (await rig.nextCard());
    if (card) await rig.operator('approvals.approve', { id: card.id });
    const result = await call;
    const id: string = result.execution_id ?? result.job_id;
    const output = () =>
      rig.operator('output.preview', { execution_id: id }).then(({ text }) => text);
    return {
      id,
      card,
      printed: (text: string) => waitFor(async () => (await output()).includes(text)),
      finished: async () => ({ ...(await rig.finished(id)), output: await output() }),
    };
  }

  return {
    rig,
    lookups,
    start,
    recordOf,
    run: async (command: string, network?: string[]) => (await start(command, network)).finished(),
    cards: () => rig.supervisor.approvals.inbox.list(),
    optIn: () => rig.operator('hostCards.set', { workspace: rig.scratch.workspace, enabled: true }),
  };
}
