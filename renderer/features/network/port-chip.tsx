import type { SessionPort } from '@shared/api/network';
import { Cable, ExternalLink, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, IconButton } from '../../ui/button';
import styles from './ports.module.css';
import { closePort, openPort } from './use-ports';

export function PortChip({ host, port }: { host: string; port: SessionPort }): ReactElement {
  const isService = port.kind === 'service';
  const isPublished = port.host_port !== undefined;
  return (
    <li className={styles.chip}>
      {isService ? (
        <span className={styles.service} title="Every command of the session can reach it">
          <Cable aria-hidden />
          <code>{port.port}</code> <span className="muted">service of the host</span>
        </span>
      ) : (
        <Button
          variant="quiet"
          icon={ExternalLink}
          title={isPublished ? 'Open in the browser' : 'Publish it, and open it in the browser'}
          onClick={() => openPort(host, port)}
        >
          <span className="visually-hidden">Open port </span>
          <code>{port.port}</code>
          {isPublished && <span className="muted"> at localhost:{port.host_port}</span>}
          {!port.listening && <span className="muted"> · not listening</span>}
        </Button>
      )}
      {(isService || isPublished) && (
        <IconButton
          icon={X}
          label={isService ? `Shut service ${port.port}` : `Unpublish port ${port.port}`}
          onClick={() => closePort(host, port)}
        />
      )}
    </li>
  );
}
