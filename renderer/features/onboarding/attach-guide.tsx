import { CLIENTS } from '@shared/clients';
import { type ReactElement, useState } from 'react';
import { copyText } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { Button } from '../../ui/button';
import { CopyBlock } from '../../ui/copy-block';
import { Dialog } from '../../ui/dialog';

const LAUNCH_NOTE =
  "Run it in your project's folder. The agent starts as usual, and its commands go through Watchdeck.";

const OTHER = {
  name: 'Other',
  command: 'watchdeck mcp',
  note: "Add it to any MCP client as a stdio server, and turn that client's own shell off.",
};
const CHOICES = [
  ...Object.entries(CLIENTS).map(([name, { title }]) => ({
    name: title,
    command: `watchdeck launch ${name}`,
    note: LAUNCH_NOTE,
  })),
  OTHER,
];

export function AttachGuide(): ReactElement {
  const [client, setClient] = useState(CHOICES[0] ?? OTHER);
  return (
    <div className="stack">
      <div className="cluster">
        {CHOICES.map((choice) => (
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
