import { WatchdeckError } from '../errors';
import { MANUAL_TOPICS } from './topics';

const routes = Object.entries(MANUAL_TOPICS).map(([name, { when }]) => `| ${when} | \`${name}\` |`);

export const MANUAL_ROUTER = `# The shell tool

A short command needs no manual: call \`run\` with \`command\`, and it has 30 seconds.

- \`status\` says whether Watchdeck could run it. Whether it worked is in \`exit_code\`, \`ok\` and \`command_status\`. Read \`warning\` whenever there is one, even at exit 0.
- \`working_dir\` stays inside the workspace. To read another folder, begin the command with \`cd /its/path &&\`.
- The sandbox and the operator's rules hold in every shell language. \`settings\` shows the language and the limits, and changes nothing.
- Run a project with its own interpreter, such as \`.venv/bin/python\`. List files with \`rg --files\` rather than walking a large tree, and read JSON Lines a line at a time.

For anything else, ask \`manual\` for one topic.

| You need | Topic |
| --- | --- |
${routes.join('\n')}
`;

/** The router, or the topic that `name` means however it is spaced or shortened. */
export function manualPage(name: string | undefined): { topic: string; content: string } {
  if (name === undefined || name.trim() === '') return { topic: 'router', content: MANUAL_ROUTER };
  // The section of `settings#async_default` must not be taken for a topic.
  const words = name
    .replace(/#.*/s, '')
    .toLowerCase()
    .split(/[^a-z]+/);
  const found = Object.entries(MANUAL_TOPICS).find(([topic]) =>
    topic.split('-').some((word) => words.includes(word)),
  );
  if (found !== undefined) return { topic: found[0], content: found[1].text };
  const known = Object.keys(MANUAL_TOPICS).join(', ');
  throw new WatchdeckError(
    'unknown_topic',
    `The manual has no topic "${name}". Use one of: ${known}.`,
  );
}
