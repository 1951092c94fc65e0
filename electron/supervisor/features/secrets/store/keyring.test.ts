import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock as clock } from '../../../base/runtime/clock';
import { EventBus } from '../../../base/runtime/event-bus';
import { resolvePlaces } from '../../../base/runtime/places';
import { preparePlaces } from '../../../base/runtime/private-folders';
import { createScratch } from '../../../testing/scratch';
import { waitFor } from '../../../testing/wait-for';
import { Keyring } from './keyring';
import { SecretStore } from './secret-store';
import { secretsPath } from './secrets-file';

const VALUE = 'made-up-Value-1';
const LOCK =
  '--session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.Lock array:objpath:/org/freedesktop/secrets/collection/login';

test('a value goes into a real keyring, and a locked one is named', async () => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const address = `unix:path=${scratch.root}/bus`;
  const env = { ...scratch.env, DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: scratch.root };
  // With no folder of services, the bus starts nothing by itself.
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  const config = join(scratch.root, 'bus.conf');
  writeFileSync(config, `<busconfig><listen>${address}</listen>${policy}</busconfig>`);
  const bus = spawn('dbus-daemon', [`--config-file=${config}`, '--print-address'], { env });
  onTestFinished(() => void bus.kill());
  await once(bus.stdout, 'data');
  const places = resolvePlaces(env);
  preparePlaces(places);
  const keyring = new Keyring(places.state, { env, clock });
  expect(await keyring.absence()).toContain('no keyring answers');

  const daemon = spawn(
    'gnome-keyring-daemon',
    ['--foreground', '--unlock', '--components=secrets'],
    { env },
  );
  onTestFinished(() => void daemon.kill());
  daemon.stdin.end('made-up');
  await waitFor(async () => (await keyring.absence()) === undefined);
  const store = new SecretStore({ places, clock, bus: new EventBus() }, { env, clock }, () => {});
  const definition = { name: 'KEY', hosts: ['api.test'], value: VALUE };
  const { signal } = new AbortController();
  expect((await store.add(definition)).source).toBe('keyring');
  expect(await store.valueOf('KEY', signal)).toBe(VALUE);
  expect(readFileSync(secretsPath(places.state), 'utf8')).not.toContain(VALUE);
  const announcedAtStart = async () => {
    const values: string[] = [];
    const services = { places, clock, bus: new EventBus() };
    await new SecretStore(services, { env, clock }, (value) => values.push(value)).announceValues();
    return values;
  };
  expect(await announcedAtStart()).toEqual([VALUE]);

  execFileSync('dbus-send', LOCK.split(' '), { env });
  expect(await announcedAtStart()).toEqual([]);
  await expect(store.valueOf('KEY', signal)).rejects.toThrow('locked');
  await expect(store.add({ ...definition, name: 'OTHER' })).rejects.toThrow('locked');
});
