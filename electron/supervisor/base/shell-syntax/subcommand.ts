import { type Option, readArguments } from './arguments';
import { programOf, type SimpleCommand, type Word } from './script';

/** Programs that take a subcommand, each with the valued options that may come before it. */
const LEADING_OPTIONS = new Map([
  ['git', '-C -c --git-dir --work-tree --namespace --config-env --attr-source'],
  ['npm', '-C -w --prefix --workspace --registry --loglevel --userconfig --cache'],
  ['pnpm', '-C -F --dir --filter'],
  ['yarn', '--cwd'],
  ['bun', '--cwd'],
  ['deno', ''],
  ['cargo', '-C -Z --config --color'],
  ['go', '-C'],
  ['pip', '--python --proxy --cache-dir --log'],
  ['pip3', '--python --proxy --cache-dir --log'],
  ['uv', '--directory --project --cache-dir'],
  ['poetry', '-C -P --directory --project'],
  ['docker', '-H -c -l --host --context --config --log-level'],
  ['podman', '-c --connection --url'],
  ['kubectl', '-n -s --namespace --context --kubeconfig --cluster --server --user'],
  ['helm', '-n --namespace --kube-context --kubeconfig'],
  ['gh', '-R --repo'],
  ['aws', '--profile --region --output --endpoint-url'],
  ['terraform', ''],
  ['dotnet', ''],
  ['bundle', ''],
  ['gem', ''],
  ['composer', '-d --working-dir'],
  ['systemctl', '-H -M --host --machine'],
  ['apt', '-o -c -t'],
  ['apt-get', '-o -c -t'],
  ['brew', ''],
]);

export interface Subcommand {
  /** The options before the subcommand, as in `git -C . push`. */
  options: Option[];
  /** The subcommand and its arguments. */
  words: Word[];
  /** The subcommand, unless it is absent or computed. */
  name: string | undefined;
  uncertain: boolean;
}

/** Undefined for a program that is not known to take subcommands. */
export function subcommandOf(command: Pick<SimpleCommand, 'words'>): Subcommand | undefined {
  const valued = LEADING_OPTIONS.get(programOf(command) ?? '');
  if (valued === undefined) return undefined;
  const { options, operands, uncertain } = readArguments(command.words.slice(1), {
    valued,
    stopAtOperand: true,
  });
  const name = operands[0]?.literal ? operands[0].text : undefined;
  return { options, words: operands, name, uncertain };
}
