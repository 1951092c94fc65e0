import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOUNDARY_PROBES } from './boundary-probes';
import { proveBoundary } from './boundary-proof';
import { createWorld } from './testing/world';

test('every probe holds against the real bubblewrap, and leaves no file', async () => {
  const { sandbox, services } = await createWorld();
  const results = await proveBoundary(services.places, (...request) => sandbox.confine(...request));
  expect(results).toEqual(BOUNDARY_PROBES.map(({ claim }) => ({ claim, held: true })));
  expect(readdirSync(services.places.state).join()).not.toContain('watchdeck-proof');
});

test("the probes find the one wall that bubblewrap's boundary was made without", async () => {
  const { sandbox, services } = await createWorld();
  const results = await proveBoundary(services.places, (session, authority, env) =>
    sandbox.confine(session, { ...authority, grants: { network: true, paths: [] } }, env),
  );
  expect(results.filter(({ held }) => !held)).toEqual([
    { claim: "the host's ports are closed", held: false },
  ]);
});
