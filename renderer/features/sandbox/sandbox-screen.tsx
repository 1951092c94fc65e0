import type { ProbeResult, SandboxHealth } from '@shared/boundary';
import { standingOf } from '@shared/display/sandbox-standing';
import { RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { attempt, call, copyText } from '../../stores/api';
import { useHostStatus } from '../../stores/hosts';
import { showToast } from '../../stores/toasts';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { CopyBlock } from '../../ui/copy-block';
import { Fact, Facts } from '../../ui/facts';
import { Screen } from '../../ui/screen';
import { Table } from '../../ui/table';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { SandboxSummary } from './sandbox-summary';

const FEATURES: [keyof SandboxHealth['features'], string][] = [
  ['unix_socket_rules', "Refuses the host's Unix sockets, wherever they are"],
  ['abstract_socket_scope', 'Walls off abstract sockets, such as X11, when network is granted'],
  ['session_loopback', 'One private loopback for all the commands of a session'],
  ['overlays', 'Throwaway overlays, for rehearsing a command'],
  ['process_limit', 'A limit on processes'],
  ['memory_limit', 'A limit on memory'],
];

export function SandboxScreen(): ReactElement {
  const host = useChosenHost();
  const health = useHostStatus(host)?.sandbox;
  const [probing, setProbing] = useState(false);

  async function probe(): Promise<void> {
    setProbing(true);
    await attempt(
      call(host, 'system.probe', {}).then((probed) => {
        const { tone, title } = standingOf(probed);
        if (tone !== 'danger') showToast('success', 'The sandbox works');
        else showToast('info', probed.available ? title : 'The sandbox still does not start');
      }),
    );
    setProbing(false);
  }

  const actions = (
    <>
      <HostPicker />
      <Button icon={RefreshCw} onClick={() => !probing && void probe()}>
        {probing ? 'Checking…' : 'Check again'}
      </Button>
    </>
  );
  return (
    <Screen title="Sandbox" actions={actions}>
      {health && <SandboxSummary health={health} />}
      {health && (health.available ? <Features health={health} /> : <SetUp health={health} />)}
      {health?.probes && <Probes probes={health.probes} />}
    </Screen>
  );
}

function Features({ health }: { health: SandboxHealth }): ReactElement {
  return (
    <Table label="Sandbox features" columns={[{ name: 'Feature' }, { name: 'Here', width: 110 }]}>
      {FEATURES.map(([name, label]) => (
        <tr key={name}>
          <td data-wrap>{label}</td>
          <td>
            {health.features[name] ? (
              <Badge tone="success">available</Badge>
            ) : (
              <Badge>unavailable</Badge>
            )}
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Probes({ probes }: { probes: ProbeResult[] }): ReactElement {
  return (
    <Table label="Probes" columns={[{ name: 'Probe' }, { name: 'Here', width: 110 }]}>
      {probes.map(({ claim, held }) => (
        <tr key={claim}>
          <td data-wrap>{claim}</td>
          <td>
            <Badge tone={held ? 'success' : 'danger'}>{held ? 'held' : 'failed'}</Badge>
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** A sentence, and after a blank line any commands to paste. */
function Fix({ text }: { text: string }): ReactElement {
  const [advice, ...commands] = text.split('\n\n');
  return (
    <>
      <p>{advice}</p>
      {commands.length > 0 && (
        <CopyBlock text={commands.join('\n\n')} label="Copy the commands" onCopy={copyText} />
      )}
    </>
  );
}

function SetUp({ health }: { health: SandboxHealth }): ReactElement {
  return (
    <>
      {health.problem && (
        <section className="stack">
          <h2>How to mend it</h2>
          <Fix text={health.problem.fix} />
        </section>
      )}
      <section className="stack">
        <h2>What each mode does until then</h2>
        <Facts>
          <Fact name="Edits">Refuses every command.</Fact>
          <Fact name="Ask">
            Shows a card for every command, and runs what you allow with no sandbox, after a static
            scan. With <code>best_effort: false</code>, it refuses too.
          </Fact>
          <Fact name="Full access">Runs commands with no sandbox, unless the tier is pinned.</Fact>
        </Facts>
      </section>
    </>
  );
}
