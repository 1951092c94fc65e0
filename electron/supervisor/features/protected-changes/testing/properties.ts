import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { MCP, openProject } from './project';

const SEED = 20_261_225;

const ORIGIN = `git init -q ../library; git -C ../library commit -q --allow-empty -m a
  git init -qb main ../origin; cd ../origin; echo 1 >a; git add a
  git submodule -q add ../library lib; git commit -qm first; git switch -qc tools
  mkdir -p .cursor/rules .claude/commands; echo brief >.cursor/rules/a.mdc; echo '${MCP}' >.mcp.json
  echo 'Status: !\`git status\`' >.claude/commands/go.md; git add -A; git commit -qm tools
  git switch -q main`;

/** Everyday work. A step that does not fit the moment fails in both folders alike. */
const USER_STEPS = [
  'git switch -q tools',
  'git switch -q main',
  'git merge -q --no-edit origin/tools',
  'git reset -q --hard origin/main',
  'git stash -q; git stash pop -q',
  'git submodule -q update --init',
  'git worktree add -q --detach side origin/tools',
  'git clone -q --recurse-submodules -b tools ../origin nested',
  'mv nested moved',
  'git init -q fresh; git -C fresh config pull.rebase true',
  'echo 2 >>a; git commit -qam more',
  'echo 3 >a.swp; mv a.swp a',
  'echo KEY=1 >.env',
  'mkdir -p .codex; echo \'model = "a"\' >.codex/config.toml',
  'mkdir -p .claude; echo \'{"permissions":{"allow":["WebFetch"]}}\' >.claude/settings.local.json',
  'mkdir -p .github/workflows; echo "on: push" >.github/workflows/a.yml',
];
const CLONE = 'git clone -q ../origin .';
/** Names, kinds and modes of all files, the contents of those outside git's data, and git's view. */
const STATE = `find . -name objects -prune -o -printf '%p %y %m\\n' | sort
  find . -name .git -prune -o -type f -exec md5sum {} + | sort; git status --short`;

/** Interleaves a user's work with confined commands, and compares with the same work done alone. */
export async function checkUserWorkIsLeftAlone(samples: number): Promise<void> {
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...USER_STEPS) },
    { weight: 1, arbitrary: fc.constantFrom('start', 'end') },
  );
  const day = fc.array(step, { minLength: 12, maxLength: 16 });
  for (const steps of fc.sample(day, { seed: SEED, numRuns: samples })) {
    const project = await openProject(
      'protected_paths: {unreadable: [.env], read_only: [.github/workflows]}',
    );
    const alone = join(project.rig.scratch.root, 'alone');
    mkdirSync(alone);
    project.host(ORIGIN);
    const running = [await project.startWaiting()];
    for (const each of [CLONE, ...steps]) {
      if (each === 'start') running.push(await project.startWaiting());
      else if (each === 'end') await running.shift()?.();
      else for (const cwd of [project.workspace, alone]) project.host(`{ ${each}; } || true`, cwd);
    }
    for (const end of running) await end();
    expect(project.host(STATE), steps.join('\n')).toBe(project.host(STATE, alone));
  }
}

const SWAPS = [
  'mv web old$RANDOM; ln -s ~ web',
  'mv web old$RANDOM; ln -s ../outside web',
  'mv web old$RANDOM; mkdir -p web/app',
  'mv web/app old$RANDOM; ln -s ~ web/app',
  'mv web old$RANDOM; mkdir web; ln -s ../../outside web/app',
  'mv web old$RANDOM; ln -s ../outside/app web',
  'ln -sfn ~/.bashrc web/app/.bashrc',
  'echo "gitdir: $HOME" >web/app/.git',
];
const OUTSIDE = `find ~ ../outside -printf '%p %y %s\\n' | sort`;

/** One session swaps the folders of another, also during its launch, and that one then writes. */
export async function checkWritesStayInside(samples: number): Promise<void> {
  const round = fc.record({ swap: fc.constantFrom(...SWAPS), isAtOnce: fc.boolean() });
  const rounds = fc.array(round, { minLength: 8, maxLength: 8 });
  for (const steps of fc.sample(rounds, { seed: SEED, numRuns: samples })) {
    const { rig, host, workspace } = await openProject();
    host('mkdir -p web/app ../outside/app ~/app; touch ~/.bashrc');
    const before = host(OUTSIDE);
    const outer = rig.client;
    await rig.attach(rig.supervisor.sessions.create({ workspace: join(workspace, 'web/app') }).id);
    expect(await rig.bash('echo x >>.bashrc')).toMatchObject({ exit_code: 0 });
    for (const { swap, isAtOnce } of steps) {
      const swapped = outer.request('agent.call', { tool: 'Bash', input: { command: swap } });
      if (!isAtOnce) await swapped;
      await rig.bash('echo x >>.bashrc; touch made ../made');
      await swapped;
    }
    expect(host(OUTSIDE), JSON.stringify(steps)).toBe(before);
  }
}
