import { join } from 'node:path';
import { describeCard } from '@shared/display/card-kinds';
import { describe, expect, onTestFinished, test } from 'vitest';
import { asking } from '../../../e2e/testing/agent';
import { SET_UP, startWithRemote } from './testing/git-remote';
import { gitBackend } from './testing/git-server';
import { startSecretRig, VALUE } from './testing/secret-rig';

describe.for(['https', 'ssh'] as const)('over %s', (transport) => {
  test('a push takes one card, is remembered, and cannot rewrite or delete without another', async () => {
    const { rig, sh, allowed, served, uses, secrets, expectNowhere } =
      await startWithRemote(transport);
    sh(
      'git config credential.helper "!touch $PWD/asked #"; git config core.sshCommand "touch $PWD/asked"',
    );
    const { card, result } = await allowed('git push -u origin main', {}, 'workspace');
    expect(result, result.text).toMatchObject({ exit_code: 0 });
    expect(describeCard(card).question).toBe('Push to origin?');
    expect(card).toMatchObject({
      push: { sends: '2 commits, to a new branch, main' },
      grants: { network: false },
    });
    expect((await uses(result.execution_id))[0]).toContain("Used the user's");

    sh('git commit -q --allow-empty -m three; test ! -e asked');
    expect((await rig.bash('git push origin main')).exit_code).toBe(0);
    expect(served()).toBe('three\ntwo\none\n');

    sh(`git commit -q --amend --allow-empty -m other
      echo 'env | tee env.txt; git push -f origin main; git push origin :main' > more.sh`);
    const hidden = (await allowed('git push origin main; sh more.sh')).result;
    expect(hidden.text).toContain('It would rewrite refs/heads/main');
    expect(hidden.text).toContain('It would delete refs/heads/main');
    expect(served()).toBe('three\ntwo\none\n');

    const forced = await allowed('git push --force origin main');
    expect(forced.card).toMatchObject({
      remember: undefined,
      push: { sends: '1 commit, to main, which has 1 that this lacks' },
    });
    expect(served()).toBe('other\ntwo\none\n');
    expectNowhere(...secrets);
  });

  test('a grant to fetch cannot push, or reach a second repository', async () => {
    const { sh, base, allowed, served } = await startWithRemote(transport);
    sh(
      `echo 'git push ${base}/two.git main:new; echo push $?; git clone ${base}/one.git b; echo second $?' > more.sh`,
    );
    const { result } = await allowed(
      `git clone -q ${base}/two.git a && git -C a log --format=%s; sh more.sh`,
    );
    expect(result.output).toMatch(/^two\none\n[\s\S]*push 128\n[\s\S]*second 128\n/);
    expect(result.hints.map(({ kind }) => kind)).toContain('secret');
    expect(served()).toBe('');
  });
});

test("git hands the proxy's login to no credential helper", async () => {
  const { scratch, site, sh, allowed } = await startSecretRig();
  const folder = join(scratch.root, 'served');
  const { url, host } = await site(gitBackend(folder, `me:${VALUE}`));
  sh(`${SET_UP}; git clone -q --bare . ${folder}/one.git
    cp $SSL_CERT_FILE server.pem
    git config --global credential.helper '!grep ^host= >&2 #'
    echo 'git -c http.extraHeader="Authorization: Basic ${btoa(`me:${VALUE}`)}" ls-remote -h ${url}/one.git' > list.sh`);
  const { result } = await allowed(
    'GIT_SSL_CAINFO=server.pem sh list.sh',
    asking({ network: [host] }),
  );
  expect(result.output).toMatch(/^\w+\trefs\/heads\/main\n$/);
});

test('a remote with a stray percent sign gets its card', async () => {
  const { rig } = await startSecretRig();
  const call = rig.bash('git clone ssh://127.0.0.2/100%.git');
  const { id, grants } = await rig.nextCard();
  expect(grants.secrets).toMatchObject([{ kind: 'git', service: 'fetch' }]);
  await rig.operator('approvals.deny', { id });
  await call;
});

const KEYS = {
  openpgp: `gpg -q --batch --passphrase '' --quick-generate-key 'Me <me@example.test>' ed25519`,
  ssh: `mkdir ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/key; echo "me@example.test $(cat ~/.ssh/key.pub)" > ~/signers
    git config --global user.signingkey '~/.ssh/key'; git config --global gpg.ssh.allowedSignersFile ~/signers`,
};

test.for(['openpgp', 'ssh'] as const)(
  'commits and tags are signed with an %s key, and nothing else is',
  async (format) => {
    const { sh, allowed } = await startSecretRig();
    onTestFinished(() => void sh('gpgconf --kill gpg-agent'));
    sh(
      `${SET_UP}; ${KEYS[format]}; git config --global gpg.format ${format}; echo a letter > letter`,
    );
    const misuse = format === 'ssh' ? '-Y sign -n git letter' : '-bsau me < letter';
    const { result } = await allowed(
      `git commit -qS --allow-empty -m signed && git tag -s v1 -m v1; "$(git config gpg.${format}.program)" ${misuse}`,
    );
    expect(result.output).toBe(
      'Watchdeck: Signing was refused. Only commits and tags are signed.\n',
    );
    expect(
      sh('git verify-commit HEAD 2>&1; git verify-tag v1 2>&1').match(/Good.* signature/g),
    ).toHaveLength(2);
  },
);
