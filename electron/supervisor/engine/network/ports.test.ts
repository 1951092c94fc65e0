import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { networkRig, site } from './testing/network-rig';
import { sessionSite } from './testing/sites';

async function fetchText(port: number) {
  return (await fetch(`http://127.0.0.1:${port}`, { headers: { connection: 'close' } })).text();
}

test.each(['127.0.0.1', '0.0.0.0', '::1', '::', '127.0.0.5'])(
  'a server on %s is listed, and fetched from the host once it is published',
  async (address) => {
    const { rig, start } = await networkRig();
    await (await start(sessionSite('inside', 3000, address))).printed('listening');
    const port = { session_id: rig.sessionId, port: 3000 };
    const listed = { ...port, kind: 'server', listening: true };
    expect(await rig.operator('ports.list', {})).toEqual([listed]);

    const [first, second] = await Promise.all(
      [1, 2].map(() => rig.operator('ports.publish', port)),
    );
    expect(second).toEqual(first);
    const answers = await Promise.all(Array.from({ length: 20 }, () => fetchText(first.host_port)));
    expect(new Set(answers)).toEqual(new Set(['inside']));
    expect(await rig.operator('ports.list', {})).toEqual([{ ...listed, ...first }]);
  },
);

test('a published port outlasts its server, until it is closed or its session is', async () => {
  const { rig, start } = await networkRig();
  const port = { session_id: rig.sessionId, port: 3000 };
  await expect(rig.operator('ports.publish', port)).rejects.toThrow('listens on port 3000');
  const server = await start(sessionSite('first'));
  await server.printed('listening');
  const { host_port } = await rig.operator('ports.publish', port);

  await rig.operator('executions.stop', { execution_id: server.id });
  expect(await rig.operator('ports.list', {})).toMatchObject([{ listening: false, host_port }]);
  await expect(fetchText(host_port)).rejects.toThrow();
  await (await start(sessionSite('second'))).printed('listening');
  expect(await fetchText(host_port)).toBe('second');

  await rig.operator('ports.close', port);
  await expect(fetchText(host_port)).rejects.toThrow();
  const again = await rig.operator('ports.publish', port);
  await rig.supervisor.closeSession(rig.sessionId);
  await expect(fetchText(again.host_port)).rejects.toThrow();
  expect(await rig.operator('ports.list', {})).toEqual([]);
});

test('a localhost grant opens one plain TCP service to the whole session', async () => {
  const { rig, run } = await networkRig();
  // It answers only after the client has finished sending.
  const database = createServer({ allowHalfOpen: true }, (socket) => {
    let query = '';
    socket.on('data', (bytes) => (query += bytes)).on('end', () => socket.end(query.toUpperCase()));
  });
  await once(database.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void database.close());
  const { port } = database.address() as AddressInfo;
  const neighbour = await site('127.0.0.1');
  const query = `python3 -Sc 'import socket; s = socket.create_connection(("localhost", ${port})); s.send(b"select"); s.shutdown(1); print(s.recv(99).decode())'`;

  expect((await run(query)).exit_code).toBe(1);
  expect((await run(query, [`localhost:${port}`])).output).toBe('SELECT\n');
  expect((await run(query)).output).toBe('SELECT\n');
  expect((await run(`curl -s localhost:${neighbour.port}`)).exit_code).toBe(7);
  expect(await rig.operator('ports.list', {})).toMatchObject([{ port, kind: 'service' }]);

  await rig.operator('ports.close', { session_id: rig.sessionId, port });
  expect((await run(query)).exit_code).toBe(1);
});

test("a localhost grant says that it is session-wide, and never displaces the session's server", async () => {
  const { start } = await networkRig();
  const service = await site('127.0.0.1');
  await (await start(sessionSite('own', service.port))).printed('listening');
  const command = await start('true', [`localhost:${service.port}`]);
  expect(command.card.warnings[0]).toContain('for the whole session');
  expect(await command.finished()).toMatchObject({
    ending: 'launch_failed',
    diagnostic: expect.stringContaining('EADDRINUSE'),
  });
});
