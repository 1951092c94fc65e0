import type { HistoryFilter } from '@shared/api/history';
import { DAY_MS } from '@shared/display/quantities';
import { Deck } from '../testing/deck';
import type { Figure } from './figure';
import { FIRST_AT, fillHistory } from './history-filler';
import { interleave, timed } from './statistics';

/** Each has matches in both histories, and most of them lie far back in the larger. */
const FILTERS: Record<string, HistoryFilter> = {
  'the first page': {},
  'a filter by session': { session_id: 's1' },
  'a filter by workspace': { workspace: '/code/project3' },
  'a filter by outcome': { outcome: 'failure' },
  'a filter by boundary': { enforcement: 'none' },
  'a filter by day': { since: FIRST_AT + DAY_MS, until: FIRST_AT + 2 * DAY_MS },
  'three filters at once': {
    outcome: 'failure',
    workspace: '/code/project3',
    since: FIRST_AT,
    until: FIRST_AT + 3 * DAY_MS,
  },
  'a search for common words': { search: 'npm test' },
  'a search for the start of a word': { search: 'typescr' },
  'a search for the oldest command': { search: 'git bisect' },
};

async function compare(
  name: string,
  decks: Record<'small' | 'large', Deck>,
  rounds: number,
  measure: (deck: Deck) => Promise<number>,
): Promise<Figure[]> {
  const contenders = { small: () => measure(decks.small), large: () => measure(decks.large) };
  const ms = await interleave(contenders, { rounds });
  return [
    { name: `${name}, 1,000,000 executions`, value: ms.large, unit: 'ms' },
    { name: `${name}, 1,000,000 / 10,000`, value: ms.large / ms.small, unit: 'x', atMost: 2 },
  ];
}

async function startUp(deck: Deck): Promise<number> {
  const ms = await timed(async () => {
    await deck.serve();
    await deck.call('system.snapshot', {});
  });
  await deck.stopSupervisor();
  return ms;
}

function firstPage(deck: Deck, filter: HistoryFilter): Promise<number> {
  return timed(async () => {
    const { executions } = await deck.call('history.list', filter);
    if (executions.length === 0) throw new Error(`Nothing matches ${JSON.stringify(filter)}.`);
  });
}

export async function run(): Promise<Figure[]> {
  const decks = { small: new Deck(), large: new Deck() };
  try {
    fillHistory(decks.small.places.state, 10_000);
    fillHistory(decks.large.places.state, 1_000_000);
    const figures = await compare('start-up', decks, 9, startUp);
    await Promise.all([decks.small.serve(), decks.large.serve()]);
    for (const [name, filter] of Object.entries(FILTERS)) {
      figures.push(...(await compare(name, decks, 41, (deck) => firstPage(deck, filter))));
    }
    return figures;
  } finally {
    await Promise.all([decks.small.dispose(), decks.large.dispose()]);
  }
}
