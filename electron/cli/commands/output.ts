import { once } from 'node:events';
import type { OperatorLink } from '@shared/api/operator-api';
import { executionIdOfArtifact } from '@shared/execution';
import type { Command } from 'commander';
import { asOperator } from '../connections';

const FOLLOW_WAIT_MS = 30_000;

async function copyOutput(
  link: OperatorLink,
  execution_id: string,
  follow: boolean,
): Promise<void> {
  const { execution } = await link.call('executions.get', { execution_id });
  const end = follow ? Number.POSITIVE_INFINITY : execution.output_bytes;
  for (let offset = 0; offset < end; ) {
    const page = await link.call('output.read', { execution_id, offset, wait_ms: FOLLOW_WAIT_MS });
    if (!process.stdout.write(Buffer.from(page.base64, 'base64')))
      await once(process.stdout, 'drain');
    if (page.done) return;
    offset = page.next_offset;
  }
}

export function registerOutput(program: Command): void {
  program
    .command('output')
    .description("print an execution's retained bytes, exactly")
    .argument('<id>', 'an execution id or an artifact address')
    .option('-f, --follow', 'go on until it finishes')
    .action((id: string, options: { follow?: boolean }) =>
      asOperator((link) =>
        copyOutput(link, executionIdOfArtifact(id) ?? id, options.follow === true),
      ),
    );
}
