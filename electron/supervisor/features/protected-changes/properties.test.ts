import { test } from 'vitest';
import { checkUserWorkIsLeftAlone, checkWritesStayInside } from './testing/properties';

test("the user's files end up as without Watchdeck, on 2 days", { timeout: 200_000 }, () =>
  checkUserWorkIsLeftAlone(2),
);

test('no write leaves the approved folders, in 2 series of swaps', { timeout: 200_000 }, () =>
  checkWritesStayInside(2),
);
