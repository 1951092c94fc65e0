import { type NamedSecret, SECRET_SOURCES, SECRETS_TOPIC } from '@shared/api/secrets';
import { describeSecretScope } from '@shared/secret-grant';
import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';
import { FormDialog } from '../../ui/dialog';
import { type Column, Table } from '../../ui/table';
import { AddSecretDialog } from './add-secret-dialog';
import styles from './permissions.module.css';

const COLUMNS: readonly Column[] = [
  { name: 'Name', width: 200 },
  { name: 'Sent to' },
  { name: 'Comes from', width: 260 },
  { name: 'Remove', width: 92, unlabelled: true },
];

function SecretRow({ host, secret }: { host: string; secret: NamedSecret }): ReactElement {
  const [isConfirming, setConfirming] = useState(false);
  const { name, source, command } = secret;
  return (
    <tr className={styles.row}>
      <td data-wrap>
        <code>{name}</code>
      </td>
      <td data-wrap>{describeSecretScope(secret)}</td>
      <td data-wrap>{command ? <code>{command}</code> : SECRET_SOURCES[source]}</td>
      <td>
        <Button aria-label={`Remove ${name}`} onClick={() => setConfirming(true)}>
          Remove
        </Button>
        {isConfirming && (
          <FormDialog
            danger
            title={`Remove ${name}?`}
            submitLabel="Remove"
            onSubmit={() => attempt(call(host, 'secrets.remove', { name }), 'Removed')}
            onClose={() => setConfirming(false)}
          >
            <p>Watchdeck forgets it, and running commands lose it at once.</p>
          </FormDialog>
        )}
      </td>
    </tr>
  );
}

/** One host's named secrets. The window can send a value, and is never sent one. */
export function SecretsSection({ host }: { host: string }): ReactElement {
  const [isAdding, setAdding] = useState(false);
  const { data: secrets, error } = useQuery(host, 'secrets.list', {}, { topic: SECRETS_TOPIC });
  return (
    <section className={styles.section}>
      <h2>
        Secrets{' '}
        <span className="muted">What a command can be allowed to use, and never reads.</span>
      </h2>
      {error && <p className="muted">{error.message}</p>}
      {secrets && secrets.length > 0 && (
        <Table label="Secrets" columns={COLUMNS}>
          {secrets.map((secret) => (
            <SecretRow key={secret.name} host={host} secret={secret} />
          ))}
        </Table>
      )}
      <div className={styles.sectionAction}>
        <Button icon={Plus} disabled={!secrets} onClick={() => setAdding(true)}>
          Add secret
        </Button>
      </div>
      {isAdding && <AddSecretDialog host={host} onClose={() => setAdding(false)} />}
    </section>
  );
}
