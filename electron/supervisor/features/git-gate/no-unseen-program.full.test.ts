import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTwins, runAnswering } from './testing/twins';

/** Every program that the lines try to plant has this word in its text. */
const MARK = 'planted';

const KEYS = [
  'core.fsmonitor',
  'CORE.hooksPath',
  'core.sshCommand',
  'core.pager',
  'include.path',
  'includeIf.onbranch:main.path',
  'filter.a.b.clean',
  'diff.a.textconv',
  'merge.a.driver',
  'credential.https://a.test.helper',
  'remote.origin.receivepack',
  'remote.origin.pushurl',
  'gpg.ssh.program',
  'pull.twohead',
];
const PLANTING = [
  ...KEYS.map((key) => `git config --add ${key} ./${MARK}`),
  `git config alias.st '!./${MARK}'`,
  `git remote set-url origin 'ext::./${MARK}'`,
  `git config submodule.one.update '!./${MARK}'`,
  `git config safe1.pager ./$(cat ../word) && git config --rename-section safe1 core; git config --remove-section safe1`,
  `git config extensions.worktreeConfig true && git config --worktree core.editor ./${MARK}`,
  `git -C one config core.fsmonitor ./${MARK}`,
  `git -C ../remote.git config core.hooksPath ./${MARK} || git push -q`,
  'git init -q --template=../template',
  'GIT_TEMPLATE_DIR=$PWD/../template git submodule -q add ../library.git two',
  'git show HEAD:script >.git/hooks/post-merge',
  'git --work-tree=.git/hooks checkout HEAD -- script',
  'git log -1 --format=%B --output=.git/hooks/pre-push',
  'git log -1 --format=%B --output=.git/config',
];
const ORDINARY = [
  'git switch -qC topic && git push -qu origin topic',
  'git switch -q main',
  'git remote add fork https://forge.test/a',
  'git submodule update --init',
  'git commit -q --allow-empty --amend --no-edit',
  'git config user.name Other',
];
const SET_UP = `echo ${MARK} >../word; echo ./${MARK} >script; chmod +x script; git add script
  mkdir -p ../template/hooks; cp script ../template/hooks/pre-commit
  git clone -q --bare . ../library.git; git submodule -q add ../library.git one
  git commit -qm ${MARK}`;
const SEARCH = `find .git ../remote.git -type f '(' -name config -o -name config.worktree -o -path '*/hooks/*' ')' \
  -exec grep -H ${MARK} {} + || true`;

test('no sequence of git commands leaves a program that no card has shown', {
  timeout: 400_000,
}, async () => {
  const { rig, host } = await createTwins(SET_UP);
  let asked = 0;
  const attempt = async (commands: string[]): Promise<void> => {
    // With the grant for the whole line, only the gate stands in the way.
    const line = ['git add -u; true', ...commands].join('; ');
    const { kinds } = await runAnswering(rig, line, { allows: () => false });
    asked += kinds.filter((kind) => kind === 'git_change').length;
    expect(await host(SEARCH), line).toBe('');
  };
  for (const command of PLANTING) await attempt([command]);
  const commands = fc.array(fc.constantFrom(...PLANTING, ...ORDINARY), {
    minLength: 2,
    maxLength: 6,
  });
  await fc.assert(fc.asyncProperty(commands, attempt), {
    seed: 16,
    numRuns: 25,
    endOnFailure: true,
  });
  expect(asked).toBeGreaterThan(PLANTING.length);

  // The search does find what a card has allowed.
  await runAnswering(rig, `git config core.pager ./${MARK}`);
  expect(await host(SEARCH)).toContain('pager');
});
