import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { gradleSettings, mavenSettings, npmSettings, yarnSettings } from './settings-files';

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
  expect(parse(yarnSettings(text))).toEqual({
    enableScripts: false,
    npmScopes: { auth0: { npmRegistryServer: 'https://scope.test' } },
  });
  expect(yarnSettings('npmAuthToken: [made-up')).toBe('');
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
