import { expect, test } from 'vitest';
import { compare, quietly } from './testing/comparison';

const SLOW = { timeout: 600_000 };

test('go get needs only the network, for a user with no ~/go', SLOW, async () => {
  const both = await compare({
    programs: ['go'],
    variables: (registry) => ({
      GOPROXY: registry.site.url,
      GOSUMDB: registry.addGoModule('example.test/dep', 'package dep\n'),
      GOTOOLCHAIN: 'local',
    }),
  });
  await both.prepare("printf 'module app\\ngo 1.21\\n' >go.mod");
  const line = `${quietly('go get example.test/dep@v1.0.0')} && go list -m all`;
  const { request } = await both.inside(line);
  expect(request).toEqual({ network: true });
  await both.expectAlike(line, 'app\nexample.test/dep v1.0.0\n', request);
  expect((await both.onHost('test -e ~/go')).code).toBe(1);
});

test.each([true, false])(
  'cargo install fails with a hint, and then the new program runs (overlays: %s)',
  SLOW,
  async (overlays) => {
    const both = await compare({ programs: ['rust'], variables: () => ({ PATH: '~/.cargo/bin' }) });
    both.rig.supervisor.services.config.current.caches.overlays = overlays;
    const source = (word: string) => `echo 'fn main() { println!("${word}"); }' >src/main.rs`;
    const install = 'cargo install -q --offline --debug --path .';
    await both.prepare(
      `cargo init -q --vcs none --name tool; ${source('old')}; ${install}; ${source('new')}`,
    );
    const { code, request, output } = await both.inside(`${install} && tool`);
    expect(code).not.toBe(0);
    const folder = `${both.rig.scratch.home}/.cargo${overlays ? '/bin' : ''}`;
    expect(request, output).toEqual({ file_system: { write: [folder] } });
    await both.expectAlike(`${install} && tool`, 'new\n', request);
  },
);

test("Maven reads the user's settings, less their passwords", SLOW, async () => {
  // Java takes the home folder from the account, and not from HOME.
  const both = await compare({
    programs: ['maven'],
    variables: () => ({ MAVEN_OPTS: '-Duser.home=~' }),
  });
  await both.prepare(`mkdir ~/.m2; echo '<settings>
    <servers><server><id>a</id><username>me</username><password>made-up</password></server></servers>
    <profiles><profile><id>mine</id><properties><flavour>mint</flavour></properties></profile></profiles>
    <activeProfiles><activeProfile>mine</activeProfile></activeProfiles></settings>' >~/.m2/settings.xml
    echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
    <version>1</version><name>\${flavour}</name></project>' >pom.xml`);
  const line = "set -o pipefail; mvn -B -o validate 2>&1 | grep -E 'Building|BUILD|ERROR'";
  await both.expectAlike(line, '[INFO] Building mint 1\n[INFO] BUILD SUCCESS\n');
  expect((await both.inside('cat ~/.m2/settings.xml')).output).not.toContain('made-up');
});

test("NuGet reads the user's sources, less their passwords", SLOW, async () => {
  const both = await compare({
    programs: ['dotnet'],
    variables: () => ({
      DOTNET_NOLOGO: '1',
      DOTNET_CLI_TELEMETRY_OPTOUT: '1',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    }),
  });
  const { request } = await both.inside('dotnet nuget list source');
  expect(request).toEqual({ file_system: { write: [`${both.rig.scratch.home}/.dotnet/`] } });
  const source = `${both.registry.site.url}/v3/index.json`;
  await both.prepare(`dotnet nuget remove source nuget.org
    dotnet nuget add source ${source} -n team -u me -p made-up --store-password-in-clear-text --allow-insecure-connections`);
  await both.expectAlike('dotnet nuget list source --format short | grep ^E', `E ${source}\n`);
  const settings = 'cat ~/.nuget/NuGet/NuGet.Config';
  expect((await both.outside(settings)).output).toContain('made-up');
  expect((await both.inside(settings)).output).not.toContain('made-up');
});
