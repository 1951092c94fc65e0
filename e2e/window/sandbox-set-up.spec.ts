import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';

const BLOCKED = `#!/bin/sh
echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2
exit 1
`;

for (const landlock of [true, false]) {
  test(`a sandbox that cannot start has one screen with the cause and the fix (landlock: ${landlock})`, async ({
    stoppedApp: app,
  }) => {
    const bin = join(app.scratch.root, 'bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'bwrap'), BLOCKED, { mode: 0o755 });
    app.configure(`landlock: ${landlock}`);
    await app.launch({ env: { PATH: `${bin}:${app.env.PATH}` } });
    const { page } = app;
    await expect(page.getByRole('contentinfo')).toContainText('sandbox: unavailable');
    await expect(page.getByRole('main')).toContainText('Commands cannot be confined');

    const agent = await SocketAgent.start(app, 'blocked');
    expect(await agent.bash('true')).toMatchObject({ isError: true });
    await expect(page.getByText('This machine cannot confine commands')).toBeVisible();
    await screenshot(page, 'sandbox-banner');
    await page.getByRole('button', { name: 'Set it up' }).click();
    await expect(page.getByRole('main')).toContainText(/RTM_NEWADDR.*How to mend it.*apparmor/is);
    await screenshot(page, 'sandbox-set-up');
    await expectAccessible(page);

    rmSync(join(bin, 'bwrap'));
    await page.getByRole('button', { name: 'Check again' }).click();
    await expect(page.getByRole('contentinfo')).toContainText('sandbox: bubblewrap');
    expect(await agent.bash('true')).toMatchObject({ exit_code: 0 });
  });
}
