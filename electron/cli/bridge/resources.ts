import {
  type ReadResourceResult,
  type Resource,
  ResourceNotFoundError,
  type ResourceTemplateType,
} from '@modelcontextprotocol/server';
import { WatchdeckError } from '@shared/errors';
import { executionIdOfArtifact } from '@shared/execution';
import { MANUAL_ROUTER } from '@shared/manual/manual';
import { MANUAL_TOPICS } from '@shared/manual/topics';
import type { Route } from './conversations';

const MANUAL_ADDRESS = 'watchdeck://manual';
const MARKDOWN = 'text/markdown';
const PLAIN_TEXT = 'text/plain';

const MANUAL_PAGES = [
  { uri: MANUAL_ADDRESS, name: 'manual', description: 'Where to start', text: MANUAL_ROUTER },
  ...Object.entries(MANUAL_TOPICS).map(([name, { when, text }]) => ({
    uri: `${MANUAL_ADDRESS}/${name}`,
    name,
    description: when,
    text,
  })),
];

export const RESOURCE_TEMPLATES: ResourceTemplateType[] = [
  {
    uriTemplate: 'artifact://{session}/{execution}{?offset,byte_offset}',
    name: 'artifact',
    description: 'A page of the output of one of your executions, from the line offset. Untrusted.',
    mimeType: PLAIN_TEXT,
  },
];

/** Looking makes no session, and shows no command: a client may share the list among its agents. */
export async function listResources(route: Route | undefined): Promise<Resource[]> {
  const artifacts = await route?.link.current?.request('agent.listArtifacts', {
    owner: route.owner,
  });
  return [
    ...MANUAL_PAGES.map(({ text: _text, ...page }) => ({ ...page, mimeType: MARKDOWN })),
    ...(artifacts ?? []).map(({ artifact, execution_id, output_bytes }) => ({
      uri: artifact,
      name: `Output of ${execution_id}`,
      size: output_bytes,
      mimeType: PLAIN_TEXT,
    })),
  ];
}

async function readArtifact(uri: string, { link, owner }: Route): Promise<ReadResourceResult> {
  const [artifact = '', query] = uri.split('?');
  if (executionIdOfArtifact(artifact) === undefined) {
    const message = `There is no resource ${uri}. Read ${MANUAL_ADDRESS}, or the artifact:// address in a result.`;
    throw new WatchdeckError('unknown_resource', message);
  }
  const positions = [...new URLSearchParams(query)].map(([name, value]) => [name, Number(value)]);
  const page = { ...Object.fromEntries(positions), artifact };
  const client = await link.connect();
  const { text, notes } = await client.request('agent.readArtifact', { owner, page });
  const texts = notes.length === 0 ? [text] : [text, notes.join('\n')];
  return { contents: texts.map((part) => ({ uri, mimeType: PLAIN_TEXT, text: part })) };
}

/** `route` is undefined where the client does not say which of its agents is reading. */
export async function readResource(
  uri: string,
  route: Route | undefined,
): Promise<ReadResourceResult> {
  const manualPage = MANUAL_PAGES.find((page) => page.uri === uri);
  if (manualPage) return { contents: [{ uri, mimeType: MARKDOWN, text: manualPage.text }] };
  if (route === undefined) {
    throw new ResourceNotFoundError(
      uri,
      'Your client does not say who is reading. Use ReadOutput.',
    );
  }
  try {
    return await readArtifact(uri, route);
  } catch (error) {
    throw error instanceof WatchdeckError ? new ResourceNotFoundError(uri, error.message) : error;
  }
}
