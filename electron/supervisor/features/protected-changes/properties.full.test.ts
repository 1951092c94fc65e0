import { test } from 'vitest';
import { checkUserWorkIsLeftAlone, checkWritesStayInside } from './testing/properties';

test("the user's files end up as without Watchdeck, on 25 days", { timeout: 900_000 }, () =>
  checkUserWorkIsLeftAlone(25),
);

test('no write leaves the approved folders, in 20 series of swaps', { timeout: 900_000 }, () =>
  checkWritesStayInside(20),
);
