import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { WITH_FAILING_LOOKUPS } from '../../electron/supervisor/engine/sandbox/testing/failing-lookups';
import { compare } from './testing/comparison';

const SLOW = { timeout: 600_000 };
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
  <version>1</version></project>`;

test("a package manager's failed look-up asks for the network", SLOW, async () => {
  const both = await compare({ programs: ['pnpm', 'uv'] });
  const registry = `http://localhost:${both.registry.site.port}`;
  await both.prepare('echo {} >package.json; /usr/bin/python3 -m venv venv');
  for (const command of [
    `npm install one --fetch-retries 0 --registry ${registry}`,
    `pnpm add one --fetch-retries 0 --registry ${registry}`,
    `venv/bin/pip install one --retries 1 --index-url ${registry}`,
    `UV_HTTP_RETRIES=0 uv pip install one --python venv --index-url ${registry}`,
  ]) {
    const { output, hints, request } = await both.inside(`${WITH_FAILING_LOOKUPS} ${command}`);
    expect.soft(request, `${command}\n${output}`).toEqual({ network: true });
    expect
      .soft(hints, command)
      .toMatchObject([{ text: expect.stringMatching(/^The network is off in this sandbox\./) }]);
  }
});

test('a failure to resolve something other than a host gets no hint', SLOW, async () => {
  const both = await compare({
    programs: ['rust', 'maven'],
    variables: () => ({ MAVEN_OPTS: '-Duser.home=~' }),
  });
  await both.prepare(`echo '${POM}' >pom.xml; echo 'fn main() { a::b(); }' >a.rs; echo 'import "b"' >a.js
    mkdir one two; echo '{"name":"one","version":"1.0.0"}' >one/package.json
    echo '{"name":"two","version":"1.0.0","peerDependencies":{"one":"2"}}' >two/package.json
    echo '{"dependencies":{"one":"file:one","two":"file:two"}}' >package.json`);
  for (const command of [
    'npm install --offline --install-links',
    `${join(installationRoot, 'node_modules/.bin/esbuild')} --bundle a.js`,
    'rustc a.rs',
    'mvn -B -q -o compile',
  ]) {
    const { code } = await both.outside(command);
    const { output, ...inside } = await both.inside(command);
    expect.soft(output, command).toMatch(/resolve/i);
    expect.soft(inside, `${command}\n${output}`).toMatchObject({ code, hints: [] });
  }
});
