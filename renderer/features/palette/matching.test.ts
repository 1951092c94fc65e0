import { expect, it } from 'vitest';
import { matchItems } from './matching';

const items: any[] = [
  { label: 'billing-api', detail: 'main' },
  { label: 'Pause all sessions', command: '/pause all' },
  { label: 'Pause this session', command: '/pause' },
  { label: 'npm run dev', command: '/stop x7k2', onlyWhenTyped: true },
];
const labels = (typed: string) => matchItems(items, typed).map((item) => item.label);

it('puts the exact command first', () => {
  expect(labels('/pause')).toEqual(['Pause this session', 'Pause all sessions']);
});

it('finds words in any order and case', () => {
  expect(labels('MAIN bill')).toEqual(['billing-api']);
});

it('offers to stop a command only after /stop', () => {
  expect(labels('npm')).toEqual([]);
  expect(labels('')).not.toContain('npm run dev');
  expect(labels('/stop  x7')).toEqual(['npm run dev']);
});
