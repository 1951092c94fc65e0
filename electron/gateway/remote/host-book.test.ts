import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ManualClock } from '../../supervisor/testing/manual-clock';
import { createScratch } from '../../supervisor/testing/scratch';
import { BookFollower } from './book-follower';
import { HostBook } from './host-book';
import { HostHub } from './host-hub';

function emptyBook() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  return new HostBook({ config: scratch.root });
}

describe('HostBook', () => {
  it('keeps hosts in order, and refuses a name that is taken or unknown', () => {
    const book = emptyBook();
    book.add({ name: 'build', destination: 'ssh://me@[::1]:2222' });
    book.add({ name: 'box', command: 'docker exec -i box' });
    expect(() => book.add({ name: 'box', destination: 'box' })).toThrow(/already named box/);
    book.remove('build');
    expect(() => book.remove('build')).toThrow(/No host is named build/);
    expect(book.list()).toEqual([{ name: 'box', command: 'docker exec -i box' }]);
  });

  it.each([
    [{ name: 'a', destination: '-oProxyCommand=true' }, /destination: use HOST/],
    [{ name: 'a', destination: 'host;true' }, /destination: use HOST/],
    [{ name: 'a', destination: 'me@host:2222' }, /a port only as ssh:\/\/me@host:2222/],
    [{ name: 'local', destination: 'host' }, /name of this machine/],
    [{ name: 'a/b', destination: 'host' }, /name: use up to 63/],
    [{ name: 'a' }, /either an SSH destination or a command/],
    [{ name: 'a', destination: 'host', command: 'true' }, /either an SSH destination/],
  ])('refuses %j', (host, message) => {
    const book = emptyBook();
    expect(() => book.add(host)).toThrow(message);
    expect(book.list()).toEqual([]);
  });

  it('names a damaged file and does not write over it', () => {
    const book = emptyBook();
    writeFileSync(book.path, '[{');
    expect(() => book.add({ name: 'a', destination: 'a' })).toThrow(/hosts.json is not valid JSON/);
    expect(readFileSync(book.path, 'utf8')).toBe('[{');
  });
});

describe('BookFollower', () => {
  it('dials only what changed, and keeps its hosts while the file is damaged', () => {
    const book = emptyBook();
    const hub = new HostHub(new ManualClock());
    const dialed: unknown[] = [];
    const follower = new BookFollower(book, hub, (host) => {
      dialed.push(host.destination);
      return new Promise(() => {});
    });
    for (const name of ['kept', 'moved', 'gone']) book.add({ name, destination: name });
    follower.sync();
    book.remove('gone');
    book.remove('moved');
    book.add({ name: 'moved', destination: 'elsewhere' });
    follower.sync();
    writeFileSync(book.path, '[{');
    expect(() => follower.sync()).toThrow(/not valid JSON/);

    expect(dialed).toEqual(['kept', 'moved', 'gone', 'elsewhere']);
    expect(hub.list().map((host) => host.name)).toEqual(['kept', 'moved']);
  });
});
