import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  bundlerSettings,
  gradleSettings,
  lineSettings,
  mavenSettings,
  npmSettings,
  nugetSettings,
  tomlSettings,
  yamlSettings,
} from './settings-filters';

test("npm's settings keep registries and options, and lose every form of secret", () => {
  const text = `registry=https://me:made-up@registry.test/
@auth0:registry = https://scope.test/npm/
//scope.test/npm/:_authToken=made-up
//scope.test/npm/:_password="made-up"
; _auth=made-up
_auth = made-up\r
key="made-up"
init-author-name=Someone # made-up
ignore-scripts=true
proxy=http://proxy.test/?token=made-up`;
  expect(npmSettings(text).split('\n')).toEqual([
    'registry=https://registry.test/',
    'init-author-name=Someone ',
    'ignore-scripts=true',
    'proxy=http://proxy.test/',
    '@auth0:registry = https://scope.test/npm/',
    '',
  ]);
});

test("Yarn's settings lose tokens at any depth", () => {
  const text = `enableScripts: false # made-up
npmAuthToken: made-up
npmScopes:
  auth0: { npmRegistryServer: "https://me:made-up@scope.test", npmAuthIdent: "me:made-up" }`;
  expect(parse(yamlSettings(text))).toEqual({
    enableScripts: false,
    npmScopes: { auth0: { npmRegistryServer: 'https://scope.test' } },
  });
  expect(yamlSettings('npmAuthToken: [made-up')).toBe('');
});

test("Gradle's properties keep the tools' own, switches and addresses", () => {
  const text = `org.gradle.jvmargs=-Xmx2g \\
  -Dstore.password=made-up
systemProp.https.proxyPassword=made-up
nexusPw=made-up
mirror : https://mirror.test
fast=true`;
  expect(gradleSettings(text)).toBe(
    'org.gradle.jvmargs=-Xmx2g \nmirror=https://mirror.test\nfast=true\n',
  );
});

test("Maven's settings stay XML, whatever they held", () => {
  const text = `<?xml version="1.0"?><!-- made-up --><settings><offline>true</offline>
<servers><server><id>a</id><configuration><value>made-up</value></configuration></server></servers>
<proxies><proxy><host>proxy.test</host><password><![CDATA[made-up]]></password></proxy></proxies>
<mirrors><!-- made-up --><mirror><url>https://me:made-up@mirror.test</url></mirror></mirrors></settings>`;
  expect(mavenSettings(text).replaceAll('\n', '')).toBe(
    '<settings><offline>true</offline><proxies><proxy><host>proxy.test</host></proxy></proxies><mirrors><mirror><url>https://mirror.test</url></mirror></mirrors></settings>',
  );
  for (const broken of ['', 'made-up', '<settings><password>made-up</settings>']) {
    expect(mavenSettings(broken)).toBe('<settings/>\n');
  }
});

test("pip's, Go's and Yarn 1's settings keep their lines, less logins and comments", () => {
  const text = `[global]
# index-url = https://made-up@old.test
extra-index-url =
    https://me:made-up@one.test/simple
keyring-provider = import
GOPROXY=https://made-up@two.test,direct
"//three.test/:_authToken" "made-up"
_auth made-up
"@auth0:registry" "https://three.test"`;
  expect(lineSettings(text).split('\n')).toEqual([
    '[global]',
    'extra-index-url =',
    '    https://one.test/simple',
    'keyring-provider = import',
    'GOPROXY=https://two.test,direct',
    '"@auth0:registry" "https://three.test"',
  ]);
});

test("Cargo's, Bun's and uv's settings stay TOML, and broken ones stay broken", () => {
  const text = `registries.own = { index = "sparse+https://me:made-up@own.test/", token = "made-up" }
env = { API_KEY = { value = "made-up", force = true }, MODE = "fast" } # made-up
alias.pass = "test"
[install.scopes]
"@auth0" = "https://scope.test"
team = { url = "https://team.test", username = "me", password = "made-up" }`;
  expect(parseToml(tomlSettings(text))).toEqual({
    registries: { own: { index: 'sparse+https://own.test/' } },
    env: { MODE: 'fast' },
    alias: { pass: 'test' },
    install: { scopes: { '@auth0': 'https://scope.test', team: { url: 'https://team.test' } } },
  });
  const broken = tomlSettings('token = made-up');
  expect(broken).not.toContain('made-up');
  expect(() => parseToml(broken)).toThrow();
});

test("Bundler's and conda's settings lose the logins that no name gives away", () => {
  const bundler = 'BUNDLE_GEMS__TEST: "me:made-up"\nBUNDLE_BUILD__PG: "--fast"\nBUNDLE_JOBS: "2"';
  expect(parse(bundlerSettings(bundler))).toEqual({ BUNDLE_BUILD__PG: '--fast', BUNDLE_JOBS: '2' });
  expect(
    parse(yamlSettings('channels: [https://own.test/t/made-up-made-up-made-up/team]')),
  ).toEqual({
    channels: ['https://own.test/team'],
  });
});

test("NuGet's settings keep their sources and lose their logins, and broken ones stay broken", () => {
  const filtered = nugetSettings(`\uFEFF<?xml version="1.0" encoding="utf-8"?><configuration>
    <packageSources><clear/><add key="auth-team" value="https://me:made-up@own.test/v3"/></packageSources>
    <packageSourceCredentials><a><add key="ClearTextPassword" value="made-up"/></a></packageSourceCredentials>
    <apikeys><add key="https://own.test" value="made-up"/></apikeys>
    <clientCertificates><fileCert packageSource="a" clearTextPassword="made-up"/></clientCertificates>
    <config><add key="http_proxy.password" value="made-up"/><add key="dependencyVersion" value="Highest"/></config>
    </configuration>`);
  expect(filtered.replace(/>\s+/g, '>')).toBe(
    '<configuration><packageSources><clear/><add key="auth-team" value="https://own.test/v3"/></packageSources>' +
      '<config><add key="dependencyVersion" value="Highest"/></config></configuration>',
  );
  expect(nugetSettings('<configuration>made-up')).toMatch(/^Watchdeck withholds/);
});
