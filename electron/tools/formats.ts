import type { ToolName } from '@shared/tools/catalog';
import { jsonFormat } from './shell/json-reply';
import { textFormat } from './text-format';
import type { ReplyFormat } from './tool';

/** Kept apart from the registry, so that the bridge can word a failure without loading any tool. */
const OWN_FORMATS = new Map<string, ReplyFormat>([['shell' satisfies ToolName, jsonFormat]]);

export function formatOf(tool: string): ReplyFormat {
  return OWN_FORMATS.get(tool) ?? textFormat;
}
