import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { WatchdeckError } from '@shared/errors';

/**
 * For a file that was not found. Throws where it, or a folder above it, is a link that leads
 * nowhere: its owner has settings, and they are only out of reach.
 */
export function refuseBrokenLink(path: string): void {
  for (let entry = path; !existsSync(entry) && entry !== dirname(entry); entry = dirname(entry)) {
    if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) continue;
    const link = entry === path ? 'it' : entry;
    const message = `${path} cannot be read: ${link} is a link to ${readlinkSync(entry)}, which is missing`;
    throw new WatchdeckError('invalid_file', message);
  }
}
