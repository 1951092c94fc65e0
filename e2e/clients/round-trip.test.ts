import { test } from 'vitest';
import { claude, codex } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS, roundTrip } from './testing/round-trip';

test.concurrent.for([claude, codex])(
  '$command runs confined commands through Watchdeck, and hears of approvals and denials',
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  roundTrip,
);
