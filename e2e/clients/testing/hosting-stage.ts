import { delimiter } from 'node:path';
import { npmTool } from '../../../build/testing/tools';
import { makeRepository } from '../../../electron/supervisor/features/hosting/testing/repository';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import { type Deck, WATCHDECK } from '../../testing/deck';
import { ModelServer } from './model-server';
import { type RealClient, writeUserFiles } from './real-clients';
import { Stage } from './stage';

/** The stage's user is root, and a confined root cannot nest the sandbox that Codex edits in. */
const AS_ORDINARY_USER = ['unshare', '--map-user=1000', '--map-group=1000'];

/** A supervisor that can start real clients: it runs where their scripted models are, with no network. */
export async function serveHosting(deck: Deck, [first, ...others]: RealClient[], context) {
  const stage = await Stage.start(first, context, deck);
  const run = makeRepository(deck.scratch);
  for (const client of others) {
    const { bin } = await npmTool(...client.npm);
    Object.assign(stage.env, client.env, { PATH: `${bin}${delimiter}${stage.env.PATH}` });
    writeUserFiles(client, deck.scratch);
    stage.model.others.push(new ModelServer(client.dialect));
  }
  void stage.run([...AS_ORDINARY_USER, ...WATCHDECK, 'serve']);
  await waitFor(() => stage.shown().includes('ready'));
  const screenOf = async (session_id: string) =>
    Buffer.from((await deck.call('agents.read', { session_id })).base64, 'base64').toString();
  const sessionOf = async (id: string) =>
    (await deck.call('sessions.list', {})).find((session) => session.id === id);
  return { stage, run, models: [stage.model, ...stage.model.others], screenOf, sessionOf };
}
