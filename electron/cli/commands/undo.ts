import type { OperatorLink } from '@shared/api/operator-api';
import type { UndoPlan, UndoStep } from '@shared/changes';
import { countWrites, describeUndo } from '@shared/display/changes';
import { formatCount } from '@shared/display/quantities';
import type { Command } from 'commander';
import { isConfirmed } from '../confirm';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report } from '../report';

interface UndoOptions extends JsonOption {
  path?: string[];
  includeDoubtful?: boolean;
  yes?: boolean;
}

function describeStep(step: UndoStep): string {
  const { effect, path, note, doubt } = step;
  const remarks = [
    step.protected && 'a protected path',
    note,
    doubt && `may be another's: ${doubt}`,
  ];
  const aside = remarks.filter(Boolean).join(', ');
  return printable(`  ${effect.padEnd('conflict'.length)}  ${path}${aside && `  (${aside})`}`);
}

function describePlan(plan: UndoPlan): string {
  const lines = [...plan.steps.map(describeStep), ...plan.caveats.map(printable)];
  return [`Plan: ${describeUndo(plan)}.`, ...lines].join('\n');
}

function adviceOnDoubt({ counts }: UndoPlan): string[] {
  return counts.skip > 0 ? ["--include-doubtful also undoes what may be another's."] : [];
}

function describeResult(result: UndoPlan): string {
  const { undo_id, steps } = result;
  if (undo_id === undefined) return ['Nothing was undone.', ...adviceOnDoubt(result)].join(' ');
  return [
    `Undone: ${describeUndo(result)}.`,
    ...steps.filter(({ effect }) => effect === 'conflict').map(describeStep),
    ...adviceOnDoubt(result),
    `To take this back: watchdeck undo ${undo_id}`,
  ].join('\n');
}

async function undo(link: OperatorLink, id: string, options: UndoOptions): Promise<void> {
  const { json, yes } = options;
  const request = { id, paths: options.path, include_doubtful: options.includeDoubtful ?? false };
  let plan = await link.call('changes.plan_undo', request);
  if (!json) console.log(describePlan(plan));
  const asks = !json && !yes;
  const doubtful = formatCount(plan.counts.skip, 'change');
  if (
    asks &&
    plan.counts.skip > 0 &&
    (await isConfirmed(`Include the ${doubtful} that may be another's?`))
  ) {
    request.include_doubtful = true;
    plan = await link.call('changes.plan_undo', request);
    console.log(describePlan(plan));
  }
  if (!yes && !(asks && countWrites(plan) > 0 && (await isConfirmed('Undo it?')))) {
    const advice = countWrites(plan) > 0 ? ['Add --yes to undo it.'] : [];
    const sentences = ['Nothing was undone.', ...advice, ...adviceOnDoubt(plan)];
    return report(options, plan, () => sentences.join(' '));
  }
  const result = await link.call('changes.undo', { ...request, fingerprint: plan.fingerprint });
  report(options, result, describeResult);
  if (result.counts.conflict + result.counts.skip > 0) process.exitCode = 1;
}

export function registerUndo(program: Command): void {
  const collect = (path: string, paths: string[] = []): string[] => [...paths, path];
  program
    .command('undo')
    .description('take back what an execution, an edit, an undo, a turn or a session changed')
    .argument('<id>')
    .option('--path <path>', 'only this file or folder of the workspace (repeatable)', collect)
    .option('--include-doubtful', "also undo changes that may be another writer's")
    .option('--yes', 'undo it without asking')
    .addOption(jsonOption())
    .action((id: string, options: UndoOptions) => asOperator((link) => undo(link, id, options)));
}
