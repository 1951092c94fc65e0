// Linux tells letter cases apart, so two calls of `node:fs` imitate a volume that does not.
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testServices } from '../../../testing/services';
import { grantRefusal, protectedPaths } from '../protected-paths';
import { realPathOf } from '../real-path';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const fold = (path: string) => path.replace('/DECK', '/deck').replace('/STATE', '/state');
  const native = (path: string) => fs.realpathSync.native(fold(path));
  return {
    ...fs,
    lstatSync: (path: string, options: object) => fs.lstatSync(fold(path), options),
    realpathSync: Object.assign((path: string) => fs.realpathSync(path), { native }),
  };
});

test("on an imitated macOS volume, Watchdeck's folders are refused in any letter case", () => {
  const services = testServices();
  const { root, workspace } = services.scratch;
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  const paths = protectedPaths(services, workspace);
  const refusal = (name: string) => grantRefusal(paths, realPathOf(join(root, name)), 'write');
  expect(refusal('DECK/config.yml')).toContain("Watchdeck's configuration");
  expect(refusal('DECK/STATE')).toContain("Watchdeck's own state");
});
