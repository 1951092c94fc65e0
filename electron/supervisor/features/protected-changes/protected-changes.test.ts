import { existsSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { confirmChangedSettings } from '../../../cli/clients/changed-settings';
import { waitFor } from '../../testing/wait-for';
import { HOOKS, MCP, openProject } from './testing/project';

describe("the user's work, while a confined command runs", () => {
  test('a new secret stays, and later commands cannot read it', async () => {
    const project = await openProject('protected_paths: {unreadable: [.env]}');
    await project.meanwhile('echo KEY=made-up >.env');
    expect(project.host('cat .env')).toBe('KEY=made-up\n');
    expect(project.changes()).toEqual([]);
    expect((await project.rig.bash('cat .env')).text).not.toContain('made-up');
  });

  test("a branch's settings stay, and only what can run is asked about", async () => {
    const project = await openProject();
    project.host(`git init -qb main; git commit -q --allow-empty -m first; git switch -qc topic
      mkdir -p .cursor/rules; echo brief >.cursor/rules/a.mdc; echo '${MCP}' >.mcp.json
      git add -A; git commit -qm tools; git switch -q main`);
    await project.meanwhile('git switch -q topic');
    expect(project.host('git status --short')).toBe('');
    expect(project.summary()).toEqual(['asks .mcp.json']);
    expect(project.changes()[0]?.diff).toContain(`+${MCP}`);

    await project.meanwhile('git switch -q main');
    expect(project.changes()).toEqual([]);
  });

  test('a clone with submodules, and a new repository with a worktree, raise nothing', async () => {
    const project = await openProject();
    project.host(`git init -q ../library; git -C ../library commit -q --allow-empty -m a
      git init -q ../app; cd ../app; git submodule -q add ../library vendor/lib; git commit -qm a`);
    await project.meanwhile(`git clone -q --recurse-submodules ../app .; git init -q fresh
      git -C fresh commit -q --allow-empty -m a; git -C fresh worktree add -q ../side
      git worktree add -q ../linked; git config pull.rebase true`);
    expect(project.changes()).toEqual([]);
    project.host('git submodule status; git -C side status; git -C ../linked status');
  });

  test('an allowed domain stays and is asked about, over a restart, until it is kept', async () => {
    const project = await openProject();
    const settings = '{"permissions":{"allow":["WebFetch(domain:a.example)"]}}';
    await project.meanwhile(`mkdir .claude; echo '${settings}' >.claude/settings.local.json`);
    await project.rig.restart();
    expect(project.summary()).toEqual(['asks .claude/settings.local.json']);
    await project.answer('approve');
    expect(project.changes()).toEqual([]);
    expect(project.host('cat .claude/settings.local.json')).toBe(`${settings}\n`);
  });
});

describe('an untracked file that would run a program', () => {
  test('is set aside while its command still runs, and stays once it is restored', async () => {
    const project = await openProject();
    const running = project.rig.bash(
      `echo '${MCP}' >.mcp.json; until test -e done; do sleep 0.05; done`,
    );
    const item = await waitFor(() => project.changes()[0]);
    expect(item.set_aside).toContain(project.rig.places.state);
    expect(project.host('ls -A')).toBe('');
    await project.answer('approve');
    project.host('touch done');
    expect((await running).text).toContain('was set aside');
    expect(project.host('cat .mcp.json')).toBe(`${MCP}\n`);
    expect(project.changes()).toEqual([]);
  });

  test('is restored over nothing that was written since', async () => {
    const project = await openProject();
    await project.rig.bash(`echo '${MCP}' >.mcp.json`);
    project.host('echo {} >.mcp.json');
    await expect(project.answer('approve')).rejects.toThrow('has been written since');
    expect(project.summary()).toEqual(['aside .mcp.json']);
  });

  test('is caught in a repository in a subfolder, whose own versions come back', async () => {
    const project = await openProject();
    project.host('git init -q libs/a; echo mine >libs/a/.git/hooks/pre-push');
    await project.rig.bash(`cd libs/a; echo x | tee .git/hooks/pre-commit .git/hooks/pre-push
      mkdir .claude; echo '${HOOKS}' >.claude/settings.json; echo '[core] pager = x' >>.git/config`);
    const files = ['.claude/settings.json', '.git/config', '.git/hooks/pre-commit'];
    expect(project.summary()).toEqual(
      [...files, '.git/hooks/pre-push'].map((name) => `aside libs/a/${name}`),
    );
    expect(project.host('cat libs/a/.git/hooks/pre-push')).toBe('mine\n');
    expect(project.host('git -C libs/a config --local -l')).not.toContain('pager');
  });

  test("is not seen in a repository of the user's that was only moved", async () => {
    const project = await openProject();
    project.host('git init -q a; echo mine >a/.git/hooks/pre-push; sleep 0.05');
    await project.rig.bash('mv a b');
    expect(project.changes()).toEqual([]);
  });

  test.each([
    ['git init -q; git config core.fsmonitor ./x', 'aside .git/config', 'git status'],
    ['git init -q; echo ../x >.git/commondir', 'aside .git/commondir', 'git status'],
    ['git init -q --bare .', 'aside HEAD', '! git rev-parse --git-dir'],
    ['git init -q --separate-git-dir d; touch d/hooks/pre-commit', 'aside .git', 'test -d d'],
    [`mkdir a; echo '${HOOKS}' >a/settings.json; ln -s a .claude`, 'aside .claude', 'test -d a'],
    [
      `mkdir .claude; echo '${HOOKS}' >.claude/settings.json; chmod 0 .claude`,
      'aside .claude/settings.json',
      'test ! -e .claude/settings.json',
    ],
    ['echo {} >two; ln two .mcp.json', 'asks .mcp.json', 'test -e .mcp.json'],
    ['yes " " | head -c 300000 >.mcp.json', 'aside .mcp.json', 'test ! -e .mcp.json'],
    ['mkfifo .mcp.json', 'asks .mcp.json', 'test -p .mcp.json'],
  ])('is found after `%s`', async (command, expected, check) => {
    const project = await openProject();
    await project.rig.bash(command);
    expect(project.summary()).toEqual([expected]);
    project.host(check);
  });

  test('is caught at the next start, if the supervisor died first', async () => {
    const { rig, host, summary, workspace } = await openProject();
    host(`echo '${MCP}' >.mcp.json`);
    const tripwires = [{ path: join(workspace, '.mcp.json'), root: workspace }];
    const watch = JSON.stringify({ session_id: rig.sessionId, tripwires });
    writeFileSync(join(rig.places.state, 'tripwires', 'left'), watch);
    await rig.restart();
    expect(summary()).toEqual(['aside .mcp.json']);
  });
});

test('Set aside puts a replaced link back, and never moves a file outside', async () => {
  const project = await openProject('protected_paths: {read_only: [conf/notes]}');
  project.host('touch ~/notes; mkdir real; ln -s real .claude');
  await project.rig.bash('mkdir own; ln -sfn own .claude; ln -s ~ conf');
  expect(project.summary()).toEqual(['asks .claude', 'asks conf']);
  for (const { id } of project.changes()) await project.answer('deny', id);
  expect(project.summary()).toEqual(['aside .claude', 'aside conf']);
  expect(readlinkSync(join(project.workspace, '.claude'))).toBe('real');
  expect(existsSync(join(project.rig.scratch.home, 'notes'))).toBe(true);
});

test('what the released version moved aside is offered once, and can be restored', async () => {
  const project = await openProject();
  project.host(`echo KEY=made-up >.env.quarantined-abc234; git init -q
    mv .git/config .git/config.quarantined-def567`);
  await project.rig.restart();
  expect(project.summary()).toEqual(['aside .env', 'aside .git/config']);
  expect(JSON.stringify(project.changes())).not.toContain('made-up');
  await project.answer('approve');
  await project.answer('dismiss');
  expect(readFileSync(join(project.workspace, '.env'), 'utf8')).toBe('KEY=made-up\n');
  await project.rig.restart();
  expect(project.changes()).toEqual([]);
});

test('a client is not started over an unanswered change of its own settings', async () => {
  const { rig, answer, workspace } = await openProject();
  await rig.bash(`mkdir .claude; echo '{"permissions":{"allow":["Bash"]}}' >.claude/settings.json`);
  const link = rig.service.link();
  await expect(confirmChangedSettings(link, { client: 'claude', workspace })).rejects.toThrow(
    'not started',
  );
  await confirmChangedSettings(link, { client: 'codex', workspace });
  await confirmChangedSettings(link, { client: 'claude', workspace: rig.scratch.home });
  await answer('approve');
  await confirmChangedSettings(link, { client: 'claude', workspace });
  link.close();
});

test('what the operator opened by name, with a grant or in the configuration, stays', async () => {
  const { rig, host, changes, workspace } = await openProject(
    'protected_paths: {except: [.mcp.json]}',
  );
  host('mkdir .claude');
  const result = rig.bash(`echo '${HOOKS}' >.claude/settings.json && echo '${MCP}' >.mcp.json`, {
    sandbox_permissions: 'with_additional_permissions',
    additional_permissions: { file_system: { write: [join(workspace, '.claude')] } },
    justification: 'To add a hook.',
  });
  rig.supervisor.approvals.inbox.approve({ id: (await rig.nextCard()).id, scope: 'once' });
  expect(await result).toMatchObject({ exit_code: 0 });
  expect(changes()).toEqual([]);
});
