import { messageOf } from '@shared/errors';
import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from './button';
import { EmptyState } from './screen';

type State = { problem: string | undefined };

/** Keeps a fault in one part of the window from taking the inbox down with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { problem: undefined };

  static getDerivedStateFromError(error: unknown): State {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children;
    const retry = <Button onClick={() => this.setState({ problem: undefined })}>Try again</Button>;
    return (
      <EmptyState icon={CircleAlert} title="This view could not be drawn" action={retry}>
        Commands are not affected. {this.state.problem}
      </EmptyState>
    );
  }
}
