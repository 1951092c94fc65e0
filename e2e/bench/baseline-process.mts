// Times spawns from a small process of its own: a fork costs more the more memory its parent has,
// which would flatter whatever is compared with it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

async function run([program, ...args]: string[]): Promise<void> {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${program} ended with ${status}: ${said}`);
}

/** The library is warm, as it is in an agent that embeds it. */
async function sandboxRuntime(): Promise<(argv: string[]) => Promise<void>> {
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime');
  await SandboxManager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: { denyRead: [], allowWrite: ['.'], denyWrite: [] },
  });
  return async (argv) => {
    await run(['/bin/sh', '-c', await SandboxManager.wrapWithSandbox(argv.join(' '))]);
    SandboxManager.cleanupAfterCommand();
  };
}

const launch = process.argv[2] === 'sandbox-runtime' ? await sandboxRuntime() : run;
process.on('disconnect', () => process.exit(0));
process.on('message', async (argv: string[]) => {
  const start = performance.now();
  await launch(argv);
  process.send(performance.now() - start);
});
process.send('ready');
