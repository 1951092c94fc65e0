import { findProgram, runQuietly } from './programs';

const CHANNEL = ['--override-channels', '--channel', 'conda-forge'];

function micromamba(): string {
  const program = process.env.MAMBA_EXE || findProgram('micromamba');
  if (!program) {
    throw new Error('micromamba is needed to fetch from conda-forge. Install it and try again.');
  }
  return program;
}

/** Installs `spec`, with its dependencies, into the new folder `prefix`. */
export async function installFromConda(spec: string, prefix: string): Promise<void> {
  await runQuietly([micromamba(), 'create', '--yes', '--prefix', prefix, ...CHANNEL, spec]);
}

/** The address of the one file that `spec` names. Installing it brings no dependencies. */
export async function findCondaFile(spec: string): Promise<string> {
  const answer = await runQuietly([micromamba(), 'search', '--json', ...CHANNEL, spec]);
  const { result } = JSON.parse(answer) as { result: { pkgs?: { url: string }[] } };
  const url = result.pkgs?.[0]?.url;
  if (!url) throw new Error(`conda-forge has no ${spec} for this machine.`);
  return url;
}
