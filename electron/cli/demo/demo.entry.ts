import { once } from 'node:events';
import type { OperatorLink } from '@shared/api/operator-api';
import { messageOf } from '@shared/errors';
import { connectOperator } from '../../gateway/operator-client';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { DemoAgent } from './demo-agent';
import { createDemoProject, type DemoProject } from './demo-project';
import { DEMO_SCRIPTS, type DemoScript } from './demo-scripts';

const MAX_DEMO_MINUTES = 15;

const INTRODUCTION = `Three scripted agents are running real commands in a scratch folder.
  Demo: fix refunds    fails a test, mends it, and asks you with a card
  Demo: watch orders   watches a log with a monitor
  Demo: terminal       waits for you to type in its terminal
Run "watchdeck" for the window, or "watchdeck approvals" for the card.
The demo ends when you have answered both, on Ctrl-C, or after ${MAX_DEMO_MINUTES} minutes.`;

interface Player {
  script: DemoScript;
  sessionId: string;
  agent: DemoAgent;
}

async function enrol(link: OperatorLink, project: DemoProject, players: Player[]): Promise<void> {
  for (const script of DEMO_SCRIPTS) {
    const session = await link.call('sessions.create', {
      workspace: project.workspace,
      name: script.sessionName,
      mode: 'edits',
      demo: true,
    });
    players.push({ script, sessionId: session.id, agent: new DemoAgent() });
  }
  await Promise.all(
    players.map(({ agent, sessionId }) => agent.attach(sessionId, project.workspace)),
  );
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
  const players: Player[] = [];
  try {
    await enrol(link, project, players);
    console.log(INTRODUCTION);
    const played = Promise.all(players.map(({ script, agent }) => script.play(agent, project)));
    await Promise.race([played, interrupted]);
    console.log('The demo has ended. What it ran stays in the history.');
  } finally {
    await Promise.allSettled(
      players.flatMap(({ agent, sessionId }) => [
        agent.detach(),
        link.call('sessions.close', { session_id: sessionId }),
      ]),
    );
    link.close();
    project.remove();
  }
}

runDemo().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
