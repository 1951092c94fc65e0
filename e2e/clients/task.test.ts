import { test } from 'vitest';
import { claude } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { taskRun } from './testing/task-run';

test.for([claude])(
  "a task's $command reaches its model, while its commands are held to the task's tier",
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  taskRun,
);
