import { messageOf } from '@shared/errors';
import type { Execution, Hint } from '@shared/execution';
import type { LaunchSpec } from '../../base/process/launch-spec';

/** How a launch ended, for the steps that explain a failure. */
export interface LaunchResult {
  execution: Execution;
  /** The end of its output, as plain text. */
  outputTail: string;
}

export interface PreparedStep {
  /** What the step changes in the launch, such as its environment or its wrapper. */
  changes?: Partial<LaunchSpec>;
  /** Work that goes on beside the later steps, and must end before the spawn. It never rejects. */
  ready?: Promise<unknown>;
  /** Frees what the step holds, and may give hints. There is no result where no record is kept. */
  finish?(result: LaunchResult | undefined): Promise<Hint[]>;
}

/** Prepares one part of a launch. A rejection names its cause, and is a launch failure. */
export type LaunchStep = (spec: LaunchSpec) => Promise<PreparedStep>;

/** The one way to launch: steps are prepared in order, and finished in reverse. */
export class Launch {
  private readonly prepared: PreparedStep[] = [];
  private isOver = false;

  /** Whether any step has been prepared that is not finished yet. */
  get hasSteps(): boolean {
    return this.prepared.length > 0;
  }

  /** Gives what to spawn, or undefined where `finish` was called meanwhile. */
  async prepare(
    steps: readonly LaunchStep[],
    initial: LaunchSpec,
  ): Promise<LaunchSpec | undefined> {
    let spec = initial;
    const underWay: PreparedStep['ready'][] = [];
    for (const step of steps) {
      if (this.isOver) return undefined;
      const prepared = await step(spec);
      await this.adopt(prepared);
      spec = { ...spec, ...prepared.changes };
      underWay.push(prepared.ready);
    }
    await Promise.all(underWay);
    return this.isOver ? undefined : spec;
  }

  /** Takes over a prepared step. If the command was cancelled meanwhile, it only frees the step. */
  async adopt(step: PreparedStep): Promise<void> {
    if (this.isOver) await step.finish?.(undefined);
    else if (step.finish) this.prepared.push(step);
  }

  /** Never rejects: a step that fails says so in a hint, and the others still finish. */
  async finish(result?: LaunchResult): Promise<Hint[]> {
    this.isOver = true;
    const hints: Hint[] = [];
    for (const step of this.prepared.splice(0).reverse()) {
      try {
        hints.push(...((await step.finish?.(result)) ?? []));
      } catch (error) {
        hints.push({
          kind: 'check_failed',
          text: `The check after it failed: ${messageOf(error)}`,
        });
      }
    }
    return hints;
  }
}
