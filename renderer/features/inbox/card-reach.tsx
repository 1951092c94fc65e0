import { type Card, isCommandCard } from '@shared/approval';
import type { PathGrant } from '@shared/boundary';
import { effectOf } from '@shared/display/card-kinds';
import { formatClock } from '@shared/display/quantities';
import { secretFacts } from '@shared/display/secret-facts';
import { ChevronDown } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { Fact, Facts } from '../../ui/facts';
import { Menu, MenuChoices } from '../../ui/menu';
import styles from './inbox.module.css';
import { describeScope } from './wording';

interface CardReachProps {
  host: string;
  card: Card;
  /** From a granted path to the containing folder that the operator chose in its place. */
  trees: Record<string, string>;
  onChooseTrees(trees: Record<string, string>): void;
  /** Further facts. */
  children: ReactNode;
}

/** Exactly what an approval would open. */
export function CardReach(props: CardReachProps): ReactElement {
  const { host, card, trees, onChooseTrees, children } = props;
  const { network, paths } = card.grants;
  const opensSomething = network !== false || paths.length > 0 || card.grants.secrets !== undefined;
  const effect = effectOf(card);

  function chooseTree(path: string, tree: string): void {
    const { [path]: _replaced, ...others } = trees;
    onChooseTrees(tree === path ? others : { ...others, [path]: tree });
  }

  return (
    <Facts>
      {isCommandCard(card) && (
        <Fact name="Folder">
          <Path host={host} path={card.cwd} />
        </Fact>
      )}
      {secretFacts(card).map(({ name, text, isCode }) => (
        <Fact key={name + text} name={name}>
          {isCode ? (
            <code>
              <AgentText text={text} />
            </code>
          ) : (
            <AgentText text={text} />
          )}
        </Fact>
      ))}
      {card.confined && network === true && <Fact name="Network">any host</Fact>}
      {card.confined && Array.isArray(network) && (
        <Fact name="Network">
          <code>
            <AgentText text={network.join(', ')} />
          </code>{' '}
          only
        </Fact>
      )}
      {paths.map((grant) => (
        <Fact key={grant.access + grant.path} name={grant.access === 'write' ? 'Write' : 'Read'}>
          <GrantedPath
            host={host}
            grant={grant}
            containing={card.containing_trees?.[grant.path] ?? []}
            tree={trees[grant.path]}
            onChoose={(tree) => chooseTree(grant.path, tree)}
          />
        </Fact>
      ))}
      {card.confined ? (
        !('paths' in card) && (
          <Fact name={opensSomething ? 'Otherwise' : 'Sandbox'}>stays confined</Fact>
        )
      ) : (
        <Fact name={effect ? 'Allows' : 'Opens'}>
          <strong className="toned">{effect ?? 'all that you can reach'}</strong>
        </Fact>
      )}
      {card.expires_at !== undefined && (
        <Fact name="Expires">at {formatClock(card.expires_at)}</Fact>
      )}
      {children}
    </Facts>
  );
}

function Path({ host, path }: { host: string; path: string }): ReactElement {
  const shorten = useShortPath(host);
  return (
    <code>
      <AgentText text={shorten(path)} />
    </code>
  );
}

interface GrantedPathProps {
  host: string;
  grant: PathGrant;
  containing: string[];
  tree: string | undefined;
  onChoose(tree: string): void;
}

function GrantedPath({ host, grant, containing, tree, onChoose }: GrantedPathProps): ReactElement {
  const scope = describeScope(tree ? { ...grant, scope: 'tree' } : grant);
  const choices = [grant.path, ...containing].map((path) => ({
    value: path,
    label: <Path host={host} path={path} />,
    description: describeScope(path === grant.path ? grant : { ...grant, scope: 'tree' }),
  }));
  return (
    <>
      <Path host={host} path={tree ?? grant.path} />{' '}
      {containing.length > 0 ? (
        <Menu
          trigger={
            <button type="button" className={styles.scope} title="Choose a containing folder">
              {scope}
              <ChevronDown aria-hidden />
            </button>
          }
        >
          <MenuChoices
            label="What to open"
            value={tree ?? grant.path}
            choices={choices}
            onChoose={onChoose}
          />
        </Menu>
      ) : (
        <span className="toned">{scope}</span>
      )}
    </>
  );
}
