import { memo, type ReactElement } from 'react';
import { styleOutput } from './ansi';

/** A program's output in its colours. Put it inside a `pre`. */
export const AnsiText = memo(function AnsiText({ text }: { text: string }): ReactElement {
  return (
    <>
      {styleOutput(text).map((run, index) => (
        <span key={index} style={run.style}>
          {run.text}
        </span>
      ))}
    </>
  );
});
