import { TERMINAL_COLOURS } from '@shared/terminal-colours';
import { SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { call } from '../../stores/api';
import { useHosts, useSession } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { EmptyState } from '../../ui/screen';
import type { OutputPiece, TerminalPeer } from '../terminal/attach';
import { TerminalView } from '../terminal/terminal-view';
import styles from './hosted.module.css';

/** Escape and Return, which every client takes for a new line in its prompt. */
const NEWLINE = '\u001b\r';

function agentPeer({ host, sessionId: session_id }: SessionRef): TerminalPeer {
  let cursor: string | undefined;
  return {
    async read(): Promise<OutputPiece> {
      const piece = await call(host, 'agents.read', { session_id, cursor });
      cursor = piece.cursor;
      return piece;
    },
    isLive: () =>
      useHosts.getState().states.get(host)?.sessions.get(session_id)?.hosting?.state === 'running',
    type: (chars) => call(host, 'agents.type', { session_id, chars }),
    resize: (size) => call(host, 'agents.resize', { session_id, ...size }),
    newline: NEWLINE,
    // The client was told that its background is dark, whatever the window's theme.
    theme: TERMINAL_COLOURS,
  };
}

/** The client's own terminal UI. The supervisor holds it, so it goes on while this is closed. */
export function AgentTerminal({ selection }: { selection: SessionRef }): ReactElement {
  const state = useSession(selection.host, selection.sessionId)?.hosting?.state;
  if (state !== 'running') {
    return (
      <EmptyState
        icon={SquareTerminal}
        title={state === 'setting_up' ? 'Setting up' : 'The agent is not running'}
      >
        {state === 'setting_up'
          ? 'It starts once the set-up command in Activity has ended.'
          : 'Resume returns to its conversation.'}
      </EmptyState>
    );
  }
  return (
    <section
      className={styles.terminal}
      style={{ background: TERMINAL_COLOURS.background }}
      aria-label="Agent's terminal"
      data-region
      tabIndex={-1}
    >
      <TerminalView
        key={`${selection.host} ${selection.sessionId}`}
        connect={() => agentPeer(selection)}
      />
    </section>
  );
}
