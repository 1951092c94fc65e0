import { type ReactElement, useState } from 'react';
import { copyText } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { Button } from '../../ui/button';
import { CopyBlock } from '../../ui/copy-block';
import { Dialog } from '../../ui/dialog';

const LAUNCH_NOTE =
  "Run it in your project's folder. The agent starts as usual, with its own shell turned off.";

const CLIENTS = [
  { name: 'Claude Code', command: 'watchdeck launch claude', note: LAUNCH_NOTE },
  { name: 'Codex', command: 'watchdeck launch codex', note: LAUNCH_NOTE },
  { name: 'opencode', command: 'watchdeck launch opencode', note: LAUNCH_NOTE },
  { name: 'Gemini CLI', command: 'watchdeck launch gemini', note: LAUNCH_NOTE },
  {
    name: 'Other',
    command: 'watchdeck mcp',
    note: "Add it to any MCP client as a stdio server, and turn that client's own shell off.",
  },
] as const;

export function AttachGuide(): ReactElement {
  const [client, setClient] = useState<(typeof CLIENTS)[number]>(CLIENTS[0]);
  return (
    <div className="stack">
      <div className="cluster">
        {CLIENTS.map((choice) => (
          <Button
            key={choice.name}
            variant="chip"
            aria-pressed={choice === client}
            onClick={() => setClient(choice)}
          >
            {choice.name}
          </Button>
        ))}
      </div>
      <CopyBlock text={client.command} label="Copy the command" onCopy={copyText} />
      <p className="muted">{client.note}</p>
    </div>
  );
}

export function AttachDialog(): ReactElement {
  return (
    <Dialog title="Attach an agent" onClose={closeDialog}>
      <AttachGuide />
    </Dialog>
  );
}
