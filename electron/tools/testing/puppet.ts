import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { randomId } from '../../supervisor/base/runtime/ids';
import { waitFor } from '../../supervisor/testing/wait-for';
import type { Rig } from './rig';

/** A real command that prints what the test says, when it says so, and ends when it is let go. */
export class Puppet {
  id = '';
  said = '';
  readonly command: string;
  private readonly openMark: string;
  private descriptor: number | undefined;

  constructor(private readonly rig: Rig) {
    const name = `pipe-${randomId(6)}`;
    const path = join(rig.scratch.workspace, name);
    execFileSync('mkfifo', [path]);
    this.descriptor = openSync(path, 'r+');
    this.command = `exec 3<${name} && : >${name}.open && exec cat <&3`;
    this.openMark = `${path}.open`;
    onTestFinished(() => this.release());
  }

  /** A puppet that runs as a monitor. */
  static async monitor(rig: Rig, input: object = {}): Promise<Puppet> {
    const puppet = new Puppet(rig);
    const call = { command: puppet.command, description: 'puppet', ...input };
    return puppet.attach((await rig.call('Monitor', call)).execution_id);
  }

  async attach(executionId: string): Promise<this> {
    this.id = executionId;
    await waitFor(() => existsSync(this.openMark));
    return this;
  }

  get record() {
    return this.rig.supervisor.executions.get(this.id);
  }

  /** Resolves once the supervisor has read it. */
  async say(text: string): Promise<void> {
    this.write(text);
    await waitFor(() => this.record.output_bytes >= Buffer.byteLength(this.said));
  }

  write(text: string): void {
    this.said += text;
    writeSync(this.descriptor, text);
  }

  /** Ends its input, so that it exits with 0. */
  exit() {
    this.release();
    return this.rig.finished(this.id);
  }

  private release(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** The event lines that these notices quote. */
export function eventsIn(notices: { text: string }[]): string[] {
  const quoted = /<(untrusted-output-\w+)>\n([\s\S]*)\n<\/\1>/;
  return notices.flatMap(({ text }) => quoted.exec(text)?.[2].split('\n') ?? []);
}
