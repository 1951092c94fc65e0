import { memo, type ReactElement } from 'react';
import { plainOutput, styleOutput } from './ansi';

interface AnsiTextProps {
  text: string;
  /** The same text in the same place, which is far quicker to draw. */
  colourless?: boolean;
}

/** A program's output in its colours. Put it inside a `pre`. */
export const AnsiText = memo(function AnsiText({ text, colourless }: AnsiTextProps): ReactElement {
  if (colourless) return <span>{plainOutput(text)}</span>;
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
