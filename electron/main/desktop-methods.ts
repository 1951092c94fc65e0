import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DesktopMethods } from '@shared/api/desktop-bridge';
import { historyFilterSchema } from '@shared/api/history';
import { id } from '@shared/api/method';
import { formatOfFile } from '@shared/audit/formats';
import { auditTrail } from '@shared/audit/trail';
import { turnTrail } from '@shared/audit/turn-trail';
import { WatchdeckError } from '@shared/errors';
import { DEFAULT_OUTPUT_LIMIT_BYTES } from '@shared/limits';
import { validate } from '@shared/validation';
import { app, clipboard, dialog, shell } from 'electron';
import { z } from 'zod';
import type { BookFollower } from '../gateway/remote/book-follower';
import type { HostHub } from '../gateway/remote/host-hub';
import { writeWholeFile } from '../gateway/whole-file';
import { configPath } from '../supervisor/base/config/config-path';
import { resolvePlaces } from '../supervisor/base/runtime/places';
import { DemoStarter } from './demo-starter';
import { saveOutput } from './output-saver';

type Name = keyof DesktopMethods;

/** Each takes its input as the page sent it. */
export type DesktopHandlers = {
  [Method in Name]: (input: unknown) => Promise<DesktopMethods[Method]['output']>;
};

const INPUTS: { [Method in Name]: z.ZodType<DesktopMethods[Method]['input']> } = {
  'hosts.list': z.null(),
  // The page cannot name a command: that would let it run anything.
  'hosts.add': z.strictObject({ name: z.string(), destination: z.string() }),
  'hosts.remove': z.strictObject({ name: id }),
  'hosts.reconnect': z.strictObject({ name: id }),
  'config.open': z.null(),
  'demo.start': z.null(),
  'clipboard.write': z.strictObject({ text: z.string().max(DEFAULT_OUTPUT_LIMIT_BYTES) }),
  'output.save': z.strictObject({ host: id, execution_id: id.regex(/^[\w-]+$/) }),
  'history.export': z.strictObject({
    host: id,
    filter: historyFilterSchema,
    only: z.array(id).optional(),
    turns: z.boolean().optional(),
  }),
  'port.open': z.strictObject({ port: z.number().int().min(1).max(65_535) }),
};

function handler<Method extends Name, Output>(
  name: Method,
  act: (input: DesktopMethods[Method]['input']) => Output | Promise<Output>,
): (input: unknown) => Promise<Output> {
  const schema: z.ZodType<DesktopMethods[Method]['input']> = INPUTS[name];
  return async (input) => act(validate(schema, input, name));
}

export function desktopHandlers(hub: HostHub, remotes: BookFollower): DesktopHandlers {
  const demo = new DemoStarter();
  return {
    'hosts.list': handler('hosts.list', () => hub.list()),
    'hosts.add': handler('hosts.add', (host) => {
      remotes.book.add(host);
      remotes.sync();
      return null;
    }),
    'hosts.remove': handler('hosts.remove', ({ name }) => {
      remotes.book.remove(name);
      remotes.sync();
      return null;
    }),
    'hosts.reconnect': handler('hosts.reconnect', ({ name }) => {
      hub.get(name).retryNow();
      return null;
    }),
    'config.open': handler('config.open', async () => {
      const path = configPath(resolvePlaces());
      await appendFile(path, '', { mode: 0o600 });
      const failure = await shell.openPath(path);
      if (failure) throw new WatchdeckError('no_editor', `${path} could not be opened: ${failure}`);
      return null;
    }),
    'demo.start': handler('demo.start', async () => {
      await demo.start();
      return null;
    }),
    'clipboard.write': handler('clipboard.write', async ({ text }) => {
      await clipboard.writeText(text);
      return null;
    }),
    'output.save': handler('output.save', async ({ host, execution_id }) => {
      const source = hub.get(host);
      const { canceled, filePath } = await dialog.showSaveDialog({
        title: 'Save Output',
        defaultPath: join(app.getPath('downloads'), `${execution_id}.log`),
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled) return null;
      await saveOutput(source, execution_id, filePath);
      return filePath;
    }),
    'history.export': handler('history.export', async ({ host, filter, only, turns }) => {
      const source = hub.get(host);
      const { canceled, filePath } = await dialog.showSaveDialog({
        title: 'Export Audit Trail',
        defaultPath: join(app.getPath('downloads'), 'watchdeck-audit.csv'),
        filters: [
          { name: 'CSV', extensions: ['csv'] },
          { name: 'JSON Lines', extensions: ['jsonl'] },
        ],
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled) return null;
      let count = 0;
      const onPage = (records: number): void => {
        count += records;
      };
      const format = formatOfFile(filePath);
      const trail = turns
        ? turnTrail(source, filter, format, { onPage })
        : auditTrail(source, filter, format, { only, onPage });
      await writeWholeFile(filePath, trail, 0o600);
      return { path: filePath, count };
    }),
    'port.open': handler('port.open', async ({ port }) => {
      await shell.openExternal(`http://localhost:${port}`);
      return null;
    }),
  };
}
