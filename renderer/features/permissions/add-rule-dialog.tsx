import { MAX_PATTERN_CHARS, type RuleAction, ruleActionSchema } from '@shared/rule';
import { type ReactElement, useState } from 'react';
import { call } from '../../stores/api';
import { onHost } from '../../stores/hosts';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { FormDialog } from '../../ui/dialog';
import { Field, Select, TextInput } from '../../ui/fields';
import { type Place, PlaceSelect } from './place-select';
import { ACTIONS, EFFECTS, RULE_ACTIONS } from './wording';

export function AddRuleDialog({ host, onClose }: { host: string; onClose(): void }): ReactElement {
  const [pattern, setPattern] = useState('');
  const [action, setAction] = useState<RuleAction>('ask');
  const [place, setPlace] = useState<Place>({});

  const words = pattern.trim();
  const isTooNarrow = action !== 'allow' && words !== '' && !words.endsWith('*');

  async function add(): Promise<void> {
    await call(host, 'rules.add', { action, pattern, ...place });
  }

  return (
    <FormDialog
      title={`Add a rule${onHost(host)}`}
      submitLabel="Add rule"
      onSubmit={add}
      onClose={onClose}
    >
      <Field
        label="Pattern"
        hint="The words of one command. A last * stands for any further words."
      >
        <TextInput
          code
          required
          placeholder="git push *"
          maxLength={MAX_PATTERN_CHARS}
          value={pattern}
          onChange={(event) => setPattern(event.target.value)}
        />
      </Field>
      {isTooNarrow && (
        <Callout
          tone="warning"
          action={
            <Button variant="link" onClick={() => setPattern(`${words} *`)}>
              Add the *
            </Button>
          }
        >
          This matches only <code>{words}</code> with nothing after it.
        </Callout>
      )}
      <Field label="Action" hint={EFFECTS[action]}>
        <Select
          value={action}
          onChange={(event) => setAction(ruleActionSchema.parse(event.target.value))}
        >
          {RULE_ACTIONS.map((each) => (
            <option key={each} value={each}>
              {ACTIONS[each].label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Scope">
        <PlaceSelect host={host} place={place} anywhere="Everywhere" onChoose={setPlace} />
      </Field>
    </FormDialog>
  );
}
