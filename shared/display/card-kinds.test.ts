import { expect, it } from 'vitest';
import { describeCard } from './card-kinds';

const questionOf = (card) => describeCard(card).question;

const git = { access: 'write', scope: 'git', path: '/work/.git' };
const card: any = { kind: 'grant', confined: true, grants: { network: false, paths: [git] } };

it('names what would open, and not the one program that is expected to use it', () => {
  expect(questionOf({ ...card, command: 'make && git add .' })).toBe('Allow writes to .git?');
});

it('asks about the command too where that is in doubt', () => {
  const reason = '`git reset --hard` can destroy uncommitted work.';
  expect(questionOf({ ...card, reason })).toBe('Run this, with writes to .git?');
});
