import { encodeResult } from '../result-line';
import { evaluate, prepareRealm, write } from './realm';

async function main(marker: string, expression: string): Promise<void> {
  prepareRealm();
  // A promise that never settles meets the deadline, instead of ending the process as a success.
  setInterval(() => {}, 60_000);
  const result = await evaluate(expression);
  await write('stderr', '');
  await write('stdout', `${marker}${encodeResult(result)}\n`);
  process.exit(result.kind === 'value' ? 0 : 1);
}

const [marker = '', base64 = ''] = process.argv.splice(2);
void main(marker, Buffer.from(base64, 'base64').toString());
