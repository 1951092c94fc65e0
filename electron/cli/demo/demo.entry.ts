import { once } from 'node:events';
import type { OperatorLink } from '@shared/api/operator-api';
import { messageOf } from '@shared/errors';
import { connectOperator } from '../../gateway/operator-client';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { Scope } from '../../supervisor/base/runtime/scope';
import { DemoAgent } from './demo-agent';
import { createDemoProject, type DemoProject } from './demo-project';
import { BACKGROUND_SCRIPT, DEMO_SCRIPTS, type DemoScript } from './demo-scripts';

const MAX_DEMO_MINUTES = 15;

const INTRODUCTION = `Four scripted agents are running real commands in a scratch folder.
Each step appears in the inbox: a question, a card, a terminal, and a deletion to undo.
Run "watchdeck" for the window, or "watchdeck inbox".
The demo ends after its last step, on Ctrl-C, or after ${MAX_DEMO_MINUTES} minutes.`;

interface Player {
  script: DemoScript;
  agent: DemoAgent;
}

/** Opens a session for a script. `scope` closes it. */
async function enrol(
  link: OperatorLink,
  project: DemoProject,
  script: DemoScript,
  scope: Scope,
): Promise<Player> {
  const { workspace } = project;
  const session = await link.call('sessions.create', {
    workspace,
    name: script.sessionName,
    mode: 'edits',
    demo: true,
  });
  // The link is gone where the supervisor's end cut the demo short.
  scope.add(() => link.call('sessions.close', { session_id: session.id }).catch(() => {}));
  const agent = await DemoAgent.attach(session);
  scope.add(() => agent.detach());
  return { script, agent };
}

async function play(link: OperatorLink, project: DemoProject, scope: Scope): Promise<void> {
  const players: Player[] = [];
  for (const script of DEMO_SCRIPTS) players.push(await enrol(link, project, script, scope));
  const background = await enrol(link, project, BACKGROUND_SCRIPT, scope);
  console.log(INTRODUCTION);
  for (const { script, agent } of [background, ...players]) await script.play(agent, project);
}

function cutShort(link: OperatorLink): Promise<unknown> {
  return Promise.race([
    ...['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)),
    new Promise<void>((resolve) => link.onClose(resolve)),
    new Promise((resolve) => setTimeout(resolve, MAX_DEMO_MINUTES * 60_000).unref()),
  ]);
}

async function runDemo(): Promise<void> {
  const link = await connectOperator(resolvePlaces());
  const interrupted = cutShort(link);
  const project = createDemoProject();
  const scope = new Scope();
  scope.add(() => project.remove());
  scope.add(() => link.close());
  try {
    await Promise.race([play(link, project, scope), interrupted]);
    console.log('The demo has ended. What it ran stays in the history.');
  } finally {
    await scope.dispose();
  }
}

runDemo().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
