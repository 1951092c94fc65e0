import { expect, it } from 'vitest';
import { shortenPath } from './paths';

it.each([
  ['/home/ada/shop', '/home/ada', '~/shop'],
  ['/home/ada', '/home/ada', '~'],
  ['/home/adam/shop', '/home/ada', '/home/adam/shop'],
  ['/etc', '/', '/etc'],
])('shows %s under the home %s as %s', (path, home, shown) => {
  expect(shortenPath(path, home)).toBe(shown);
});
