import type { SandboxHealth } from '@shared/boundary';
import type { ReactElement, ReactNode } from 'react';
import { Callout } from '../../ui/callout';

interface SandboxSummaryProps {
  health: SandboxHealth;
  action?: ReactNode;
}

export function SandboxSummary({ health, action }: SandboxSummaryProps): ReactElement {
  const { available, backend, version, problem } = health;
  return available ? (
    <Callout tone="success" title="Ready" action={action}>
      Commands are confined by {[backend, version].filter(Boolean).join(' ')}.
    </Callout>
  ) : (
    <Callout tone="danger" title="Commands cannot be confined" action={action}>
      {problem?.cause}
    </Callout>
  );
}
