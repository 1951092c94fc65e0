import { stripVTControlCharacters } from 'node:util';
import { test } from 'vitest';
import { Deck } from '../testing/deck';
import { serveHosting } from './testing/hosting-stage';
import { claude, codex, gemini, opencode } from './testing/real-clients';

const PATIENCE = { timeout: 90_000 };

test.for([claude, codex, opencode, gemini])(
  "a hosted $command takes a reply as its user's, and resumes its conversation",
  { timeout: 400_000 },
  async (client, context) => {
    const { expect } = context;
    const deck = new Deck();
    const {
      models: [model],
      screenOf,
      sessionOf,
    } = await serveHosting(deck, [client], context);
    const { session_id } = await deck.call('agents.start', {
      client: client.command,
      workspace: deck.workspace,
      worktree: false,
      prompt: '--Remember the word heron.',
    });
    let screen = '';
    const showing = setInterval(
      () =>
        screenOf(session_id).then(
          (text) => {
            screen = stripVTControlCharacters(text);
          },
          () => {},
        ),
      1000,
    );
    context.onTestFinished(() => clearInterval(showing));
    context.onTestFailed(() => console.error(screen));
    const first = await model.next();
    expect(first.news).toContain('--Remember the word heron.');
    expect((await sessionOf(session_id)).client.confined).toBe(true);
    first.answer({ say: 'I will.' });
    await expect
      .poll(() => sessionOf(session_id), PATIENCE)
      .toMatchObject({ agent_state: 'finished' });

    // After its first turn Claude Code offers a new default mode, with Yes selected.
    if (client === claude) await expect.poll(() => screen, PATIENCE).toMatch(/auto\s*mode/);
    const [finished] = await deck.call('inbox.list', {});
    await deck.cli(['answer', finished.id, 'Say it back,\nplease.']);
    if (client === claude) {
      expect((await sessionOf(session_id)).hosting.waiting_replies).toHaveLength(1);
      await deck.call('agents.type', { session_id, chars: '\u001b' });
    }
    const second = await model.next();
    expect(second.news).toContain(String.raw`Say it back,\nplease.`);
    expect(second.news).not.toContain('The operator replies');
    second.answer({ say: 'Heron.' });
    await expect
      .poll(() => sessionOf(session_id), PATIENCE)
      .toMatchObject({ last_message: 'Heron.' });

    await deck.json('agent', 'stop', session_id);
    await deck.json('agent', 'prompt', session_id, 'And again? See @file');
    await deck.json('agent', 'resume', session_id);
    const third = await model.next();
    expect(third.news).toContain('And again? See @file');
    expect(third.raw).toContain('Remember the word heron.');

    await deck.json('agent', 'stop', session_id);
    await expect.poll(() => sessionOf(session_id)).toMatchObject({ agent_state: 'gone' });
    expect(await deck.call('inbox.list', {})).toEqual([]);
    const { events } = await deck.call('sessions.transcript', { session_id });
    const prompts = events.filter(({ detail }) => detail.kind === 'prompt');
    expect(prompts).toMatchObject(Array(3).fill({ detail: { by: 'operator' } }));
  },
);
