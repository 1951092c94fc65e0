import { expect, test } from 'vitest';
import { compare, quietly } from './testing/comparison';

const SLOW = { timeout: 600_000 };

test('Poetry finds the environment that the user installed', SLOW, async () => {
  const both = await compare({
    programs: ['poetry'],
    variables: () => ({ POETRY_KEYRING_ENABLED: 'false' }),
  });
  both.registry.addWheel('dep');
  await both.prepare(`cat >pyproject.toml <<END
[project]
name = "app"
requires-python = ">=3.9"
dependencies = ["dep"]
[tool.poetry]
package-mode = false
[[tool.poetry.source]]
name = "own"
url = "${both.registry.site.url}/simple/"
END
    poetry install; ls ~/.cache/pypoetry/virtualenvs/app-*`);
  both.registry.site.close();
  const command = "poetry run python -c 'import dep; dep.main()'";
  await both.expectAlike(command, 'hello from dep\n');
  expect(await both.rig.call('Inspect', { command, yield_time_ms: 30_000 })).toMatchObject({
    output: 'hello from dep\n',
  });
});

test('pre-commit runs the hooks that the user fetched', SLOW, async () => {
  const both = await compare({ programs: ['preCommit'] });
  await both.prepare(`git init -q ../hooks; cd ../hooks
    echo '[{id: greet, name: greet, entry: "true", language: system}]' >.pre-commit-hooks.yaml
    git add .; git -c user.name=a -c user.email=a@b commit -qm a; git tag v1.0; cd ../work; git init -q
    echo "repos: [{repo: 'file://$PWD/../hooks', rev: v1.0, hooks: [{id: greet}]}]" >.pre-commit-config.yaml
    git add .; pre-commit install-hooks; mv ../hooks ../gone`);
  await both.expectAlike('pre-commit run --all-files | tr -d .', 'greetPassed\n');
});

test.each([true, false])(
  'uvx needs only the network (with ~/.cache: %s)',
  SLOW,
  async (hasCache) => {
    const both = await compare({
      programs: ['uv'],
      variables: ({ site }) => ({
        UV_DEFAULT_INDEX: `${site.url}/simple`,
        UV_PYTHON_DOWNLOADS: 'never',
        UV_HTTP_RETRIES: '0',
      }),
    });
    both.registry.addWheel('tool');
    if (hasCache) await both.prepare('mkdir ~/.cache');
    expect((await both.inside('uvx tool')).request).toEqual({ network: true });
    await both.expectAlike('uvx -q tool', 'hello from tool\n', both.registryGrant);
    expect((await both.inside('uvx -q --offline tool')).output).toBe('hello from tool\n');
  },
);

test('pip installs with the request that its failure names', SLOW, async () => {
  const both = await compare();
  both.registry.addWheel('dep');
  await both.prepare('/usr/bin/python3 -m venv env');
  const install = `env/bin/pip install --retries 1 --disable-pip-version-check -i ${both.registry.site.url}/simple dep`;
  const { request } = await both.inside(install);
  await both.expectAlike(`${quietly(install)} && env/bin/dep`, 'hello from dep\n', request);
});

test("pip keeps the user's index, and a hint names the file with its login", SLOW, async () => {
  const both = await compare();
  both.registry.addWheel('dep');
  both.registry.login = 'me:made-up';
  await both.prepare(`/usr/bin/python3 -m venv env; mkdir -p ~/.config/pip
    printf '[global]\\nindex-url = http://me:made-up@${both.registry.site.host}/simple\\n' >~/.config/pip/pip.conf`);
  const install = 'env/bin/pip install --disable-pip-version-check dep';
  const { output, request } = await both.inside(install, both.registryGrant);
  expect(output).toContain(`${both.registry.site.url}/simple`);
  const file = `${both.rig.scratch.home}/.config/pip/pip.conf`;
  expect(request, output).toEqual({ file_system: { read: [file] } });
  const grants = { ...both.registryGrant, ...request };
  await both.expectAlike(`${quietly(install)} && env/bin/dep`, 'hello from dep\n', grants);
});
