import type { SandboxHealth } from '@shared/boundary';
import { standingOf } from '@shared/display/sandbox-standing';
import type { ReactElement, ReactNode } from 'react';
import { Callout } from '../../ui/callout';

interface SandboxSummaryProps {
  health: SandboxHealth;
  action?: ReactNode;
}

export function SandboxSummary({ health, action }: SandboxSummaryProps): ReactElement {
  const { backend, version, problem, notice } = health;
  const { tone, title } = standingOf(health);
  const confinedBy = `Commands are confined by ${[backend, version].filter(Boolean).join(' ')}.`;
  return (
    <Callout tone={tone} title={title} action={action}>
      {[health.available ? confinedBy : problem?.cause, notice].filter(Boolean).join(' ')}
    </Callout>
  );
}
