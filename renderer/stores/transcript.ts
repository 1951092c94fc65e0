import type { OperatorEvent } from '@shared/api/events';
import { messageOf } from '@shared/errors';
import { projectEntries } from '@shared/transcript/project';
import { create } from 'zustand';
import { call } from './api';
import { onOperatorEvents } from './events';
import { useHosts } from './hosts';
import { type Selection, useNavigation } from './navigation';
import { readingPosition, selectionKey, useJump } from './reading';
import {
  concerns,
  EMPTY_WINDOW,
  type TranscriptWindow,
  withLiveEvents,
  withNewest,
  withOlderPage,
} from './transcript-window';

const PAGE_EVENTS = 500;
const LARGEST_PAGE_EVENTS = 2000;
/** How much is held for an operator at the end. One who reads further up keeps more. */
const HELD_EVENTS = 10_000;
const MOST_HELD_EVENTS = 50_000;
const TRIM_SLACK_EVENTS = 500;
const FEWEST_ENTRIES = 50;
/** A burst of commands redraws the transcript this often, and leaves the cores to the commands. */
const REDRAW_MS = 100;

interface TranscriptStore {
  /** Undefined until the selected transcript's first page is here. */
  held: TranscriptWindow | undefined;
  problem: string | undefined;
}

/** The selected transcript. No other is held, so memory does not grow with the sessions. */
export const useTranscript = create<TranscriptStore>(() => ({
  held: undefined,
  problem: undefined,
}));

/** One reading of one transcript. Answers that come for an earlier reading are dropped. */
interface Reading {
  selection: Selection;
  epoch: number;
  /** Events not yet applied. They wait for the first page, and then for the next redraw. */
  waiting: OperatorEvent[];
  hasFirstPage: boolean;
  /** The page requests so far. They go one at a time, as each starts where the last ended. */
  pages: Promise<void>;
}

let current: Reading | undefined;
let resting = false;

async function withPage(
  { selection }: Reading,
  before: number | undefined,
  limit: number,
): Promise<(held: TranscriptWindow) => TranscriptWindow> {
  const { host, sessionId: session_id, owner } = selection;
  const page = await call(host, 'sessions.transcript', { session_id, owner, before, limit });
  return (held) => withOlderPage(held, page);
}

function lacks(held: TranscriptWindow, eventId: number): boolean {
  const oldest = held.events[0]?.id;
  const hasRoom = held.events.length < MOST_HELD_EVENTS;
  return held.hasOlder && hasRoom && oldest !== undefined && oldest > eventId;
}

/** Polls and monitor events make no rows, so a page of them can leave the view empty. */
function isSparse(held: TranscriptWindow): boolean {
  const hasRoom = held.hasOlder && held.events.length < HELD_EVENTS;
  return hasRoom && projectEntries(held.events, held.executions).length < FEWEST_ENTRIES;
}

/** Reads back as far as the operator was, so that a reconnection does not lose their place. */
async function readNewest(reading: Reading): Promise<void> {
  let held = (await withPage(reading, undefined, PAGE_EVENTS))(EMPTY_WINDOW);
  const position = readingPosition(reading.selection);
  while (reading === current && (isSparse(held) || (position && lacks(held, position.eventId)))) {
    held = (await withPage(reading, held.events[0]?.id, LARGEST_PAGE_EVENTS))(held);
  }
  if (reading !== current) return;
  held = withLiveEvents(held, reading.waiting.splice(0));
  useTranscript.setState({ held, problem: undefined });
}

async function readOlder(reading: Reading, limit: number): Promise<void> {
  const { held } = useTranscript.getState();
  if (reading !== current || !held?.hasOlder) return;
  const before = held.events[0]?.id;
  const addPage = await withPage(reading, before, limit);
  const now = useTranscript.getState().held;
  if (reading !== current || !now || now.events[0]?.id !== before) return;
  useTranscript.setState({ held: addPage(now), problem: undefined });
}

function enqueue(work: (reading: Reading) => Promise<void>): Promise<void> {
  const reading = current;
  if (!reading) return Promise.resolve();
  reading.pages = reading.pages
    .then(() => work(reading))
    .catch((error: unknown) => {
      if (reading === current) useTranscript.setState({ problem: messageOf(error) });
    });
  return reading.pages;
}

function newReading(selection: Selection, epoch: number): Reading {
  return { selection, epoch, waiting: [], hasFirstPage: false, pages: Promise.resolve() };
}

function readFirstPage(): void {
  void enqueue((reading) =>
    readNewest(reading).finally(() => {
      reading.hasFirstPage = true;
    }),
  );
}

export function reloadTranscript(): void {
  current &&= newReading(current.selection, current.epoch);
  readFirstPage();
}

export function loadOlderPage(): Promise<void> {
  return enqueue((reading) => readOlder(reading, PAGE_EVENTS));
}

/** Pages back through the selected transcript to an event, and says whether it was reached. */
export async function loadBackTo(eventId: number): Promise<boolean> {
  await enqueue(async (reading) => {
    applyWaiting();
    let { held } = useTranscript.getState();
    while (reading === current && held && lacks(held, eventId)) {
      await readOlder(reading, LARGEST_PAGE_EVENTS);
      held = useTranscript.getState().held;
    }
  });
  return useTranscript.getState().held?.events.some(({ id }) => id === eventId) ?? false;
}

function followSelection(): void {
  const { selection } = useNavigation.getState();
  const epoch = selection && useHosts.getState().states.get(selection.host)?.epoch;
  const same = selection && current && selectionKey(selection) === selectionKey(current.selection);
  if (same && epoch === current?.epoch) return;
  if (!same && current) {
    useTranscript.setState({ held: undefined, problem: undefined });
    useJump.setState({ jump: undefined });
  }
  current = selection && epoch ? newReading(selection, epoch) : undefined;
  readFirstPage();
}

function applyWaiting(): void {
  if (!current?.hasFirstPage) return;
  const { selection, waiting } = current;
  const events = waiting.splice(0);
  const before = useTranscript.getState().held;
  let held = before && withLiveEvents(before, events);
  if (!held || held === before) return;
  const limit = readingPosition(selection) ? MOST_HELD_EVENTS : HELD_EVENTS;
  if (held.events.length > limit + TRIM_SLACK_EVENTS) held = withNewest(held, limit);
  useTranscript.setState({ held });
}

/** Applies events at once after a quiet spell, and otherwise together when the rest is over. */
function redraw(): void {
  resting = current !== undefined && current.waiting.length > 0;
  if (!resting) return;
  applyWaiting();
  setTimeout(redraw, REDRAW_MS);
}

function takeEvents(host: string, events: readonly OperatorEvent[]): void {
  if (current?.selection.host !== host) return;
  for (const event of events) {
    if (concerns(current.selection, event)) current.waiting.push(event);
  }
  if (!resting) redraw();
}

/** Keeps `useTranscript` on whichever transcript is selected. */
export function followTranscript(): void {
  useNavigation.subscribe(followSelection);
  useHosts.subscribe(followSelection);
  onOperatorEvents(takeEvents);
}
