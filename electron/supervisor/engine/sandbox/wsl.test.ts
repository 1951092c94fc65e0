import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { windowsPaths } from './wsl';

test("in a made-up /mnt, Windows' keys and Docker's sockets are listed for a WSL kernel only", () => {
  const { root, remove } = createScratch();
  onTestFinished(remove);
  for (const user of ['me', 'Public']) mkdirSync(join(root, 'c/Users', user), { recursive: true });
  const paths = windowsPaths('6.6.87.2-microsoft-standard-WSL2', root);
  expect(paths).toContain(join(root, 'c/Users/me/.ssh'));
  expect(paths).toContain(join(root, 'wsl/docker-desktop/shared-sockets'));
  expect(paths.join()).not.toContain('Public');
  expect(windowsPaths('6.8.0-generic', root)).toEqual([]);
});
