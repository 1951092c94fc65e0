import { test } from 'vitest';
import { gemini, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS, roundTrip } from './testing/round-trip';

test.concurrent.for([gemini, opencode])(
  '$command runs confined commands through Watchdeck, and hears of approvals and denials',
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  roundTrip,
);
