import { describe, expect, it } from 'vitest';
import { sampleCard } from '../gateway/remote/testing/live-fixtures';
import { cardNotificationText } from './notification-text';

function bodyOf(command: string, platform: NodeJS.Platform = 'linux') {
  const waiting = { host: 'local', sessionName: 'shop', card: sampleCard('a', { command }) };
  return cardNotificationText(waiting, platform).body;
}

describe('cardNotificationText', () => {
  it('says who asks, where, and for what', () => {
    const card = sampleCard('a', { kind: 'bypass' });
    expect(cardNotificationText({ host: 'far', sessionName: 'shop', card }, 'linux')).toEqual({
      title: 'shop on far asks to run with no sandbox',
      body: 'npm install',
    });
  });

  it('escapes markup only where the desktop would read it', () => {
    expect(bodyOf('a && <b>c</b>')).toBe('a &amp;&amp; &lt;b&gt;c&lt;/b&gt;');
    expect(bodyOf('a && <b>c</b>', 'darwin')).toBe('a && <b>c</b>');
  });

  it('keeps to one line and marks hidden characters', () => {
    expect(bodyOf('a\r\nb\u001b[2Jc\u202ed')).toBe('a‹CR› b‹ESC›[2Jc‹U+202E›d');
  });

  it('masks a secret that the cut would have halved', () => {
    const body = bodyOf(`${'x'.repeat(140)} ghp_${'A1'.repeat(18)} ${'y'.repeat(50)}`);
    expect(body).toBe(`${'x'.repeat(140)} [redacted] yyyyyyy…`);
  });

  it('never cuts a character in two', () => {
    expect(bodyOf('🐢'.repeat(200))).toBe(`${'🐢'.repeat(79)}…`);
  });
});
