import { shortenPathsIn } from '@shared/display/paths';
import { splitQuotedCode } from '@shared/display/quoted-code';
import { Fragment, type ReactElement } from 'react';
import { useHosts } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';

/** A supervisor's sentence, with its paths as `~/...`. It may quote an agent, so it stays text. */
export function HostText({ host, text }: { host: string; text: string }): ReactElement {
  const home = useHosts(({ states }) => states.get(host)?.status.home);
  return (
    <>
      {splitQuotedCode(shortenPathsIn(text, home)).map((part, index) => {
        const Tag = index % 2 === 0 ? Fragment : 'code';
        return (
          <Tag key={index}>
            <AgentText text={part} />
          </Tag>
        );
      })}
    </>
  );
}
