// Stands in for a supervisor or a keeper that a test can kill: launches the spec in its argument.
import { launchCollecting } from '../launch-collecting';

launchCollecting(JSON.parse(process.argv[2] ?? ''));
