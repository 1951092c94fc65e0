import type { OutputStore } from '../../base/output/output-store';
import { Searches } from '../../base/output/search/searches';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import type { Ledger } from '../../engine/executions/ledger';
import { Archivist } from './archivist';
import { Cleaner } from './cleaner';

/** What becomes of output after its command: it is archived, searched and, on request, removed. */
export class Retention {
  readonly archivist: Archivist;
  readonly cleaner: Cleaner;
  readonly searches: Searches;

  constructor(services: Services, output: OutputStore, ledger: Ledger, executions: Executions) {
    this.archivist = new Archivist(services, output);
    this.cleaner = new Cleaner(services, output, this.archivist);
    this.searches = new Searches({
      database: services.database,
      output,
      liveRecord: (id) => executions.live(id)?.record,
    });
    ledger.settling.on((execution) => this.archivist.noteFinished(execution));
  }

  dispose(): Promise<void> {
    this.searches.dispose();
    this.cleaner.dispose();
    return this.archivist.dispose();
  }
}
