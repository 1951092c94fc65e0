import { reportFailure } from './setup/programs';
import { tasks } from './tasks/tasks';

async function main([name = '', ...args]: string[]): Promise<void> {
  const task = tasks[name];
  if (!task) {
    throw new Error(`There is no task "${name}". Choose from: ${Object.keys(tasks).join(', ')}.`);
  }
  process.exitCode = (await task(args)) ? 0 : 1;
}

main(process.argv.slice(2)).catch(reportFailure);
