import Anser from 'anser';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { call } from '../../stores/api';
import type { ExecutionRef } from '../../stores/navigation';
import { useOutputSize } from '../../stores/progress';
import { AgentText } from '../../ui/agent-text';

const TAIL_BYTES = 600;
const READ_INTERVAL_MS = 1000;

function lastLineOf(base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const lines = Anser.ansiToText(new TextDecoder().decode(bytes)).split(/[\r\n]/);
  return lines.findLast((line) => line.trim() !== '') ?? '';
}

/** The last line that a live execution printed. It is read only when there is new output. */
export function LastLine({ host, executionId }: ExecutionRef): ReactElement {
  const size = useOutputSize(host, executionId);
  const [line, setLine] = useState('');
  const lastRead = useRef(0);
  useEffect(() => {
    if (size === 0) return undefined;
    const read = (): void => {
      lastRead.current = performance.now();
      const tail = { offset: Math.max(0, size - TAIL_BYTES), max_bytes: TAIL_BYTES };
      call(host, 'output.read', { execution_id: executionId, ...tail }).then(
        ({ base64 }) => setLine(lastLineOf(base64)),
        // The row says what became of the output, and the earlier line may stay.
        () => {},
      );
    };
    const timer = setTimeout(read, lastRead.current + READ_INTERVAL_MS - performance.now());
    return () => clearTimeout(timer);
  }, [host, executionId, size]);
  return <AgentText text={line} />;
}
