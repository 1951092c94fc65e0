import { expect, onTestFinished, test } from 'vitest';
import { Deck } from '../testing/deck';
import { UndoModel } from '../testing/undo-model';

test.each([2, 3, 4])(
  'undos hold to the model over a long run, with seed %i',
  async (seed) => {
    const deck = await Deck.start('checkpoints: {wait_seconds: 50}');
    onTestFinished(() => deck.dispose());
    const model = new UndoModel(deck);
    await model.run(seed, 400, 60);
    expect(model.undos).toBeGreaterThan(60);
  },
  300_000,
);
