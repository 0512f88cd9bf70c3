// What the server sends. live.py and pages/boot.py make these.

/** Plotly's own structures, and anything that may hold the player's stand-ins. */
type Json = any;
type Values = Record<string, string>;
type Stage = "question" | "play" | "answer";

interface Figure {
  data: Json[];
  layout: Json;
}

interface Panel {
  name: string;
  title: string;
  figure: Figure | null;
  /** The pinned run's figure, if it stands alongside. */
  twin: Figure | null;
  /** Labels by value, or in a list whose values count from 1. */
  choices: Record<string, string[] | Record<string, string>>;
  caption: Json;
  conclusion: string;
  hint: string;
  pinnedCaption: Json;
  blocks: Json[];
}

interface Timeline {
  frames: number;
  unit: string;
  first: number;
  start: number | null;
  speed: number | null;
}

interface Drawn {
  panels: Record<string, Panel>;
  available: string[];
  timeline: Timeline | null;
  question: string;
  answer: string;
  about: string;
  departure: string;
  /** The question, answer and about again, where they are a host's Markdown. */
  html: Values | null;
  /** On a deck's slide: what its words can quote, and each setting as a link and as a sentence spells it. */
  forSlide: { number: number; numbers: Values; settings: Record<string, [string, string]> } | null;
  readBack: [string, string][];
  settings: Values;
  warning: string | null;
  comparison: { summary: string; now: string; pinned: string; timeline: Timeline | null } | null;
  notices: string[];
  snapped: Values;
  clicked: Values;
  heavy: boolean;
}

interface Field {
  label: string;
  slider: (number | string)[] | null;
  applies_when: Record<string, string[]> | null;
  if_blank: Record<string, number> | null;
}

interface Preset {
  name: string;
  key: string;
  panel: string;
  control: string;
  extra: boolean;
  values: Values;
}

interface Lesson {
  slug: string;
  title: string;
  release: string;
  parameters: string[];
  defaults: Values;
  /** What a short link may leave out. */
  understood: Values;
  fields: Record<string, Field>;
  panels: { name: string; solid: boolean; onDashboard: boolean; ownTimeline: boolean; details: { title: string; html: string } | null }[];
  editor: string | null;
  mainPanel: string;
  presets: Preset[];
  /** Links to the slides on either side of this lesson's. */
  before: string | null;
  after: string | null;
  look: { template: Json; dark: Values };
  /** The modules that an exported file needs. */
  viewModules: string[];
  /** Addresses of plotly.js: with flat charts alone, where the host has that bundle, and whole. */
  plotly: { flat: string; whole: string };
  takesFiles: boolean;
  widgets: Json[];
}

declare const React: Json;
declare const ReactDOM: Json;
declare const Plotly: Json;
declare var dash_clientside: Json;

/** One direction of a grid. Each end of an axis is [share, gaps]. */
interface Side {
  gap: number;
  most: number;
  axes: Record<string, [number, number][]>;
}

interface Arrangement {
  x: Side;
  y: Side;
  least: number;
  right: number;
}

/** A `[[preset]]` of a deck's file. decks/slide.py reads it. */
interface Entry {
  name: string;
  lesson?: string;
  text?: string;
  question?: string;
  answer?: string;
  about?: string;
  notes?: string;
  panel?: string;
  controls?: string[];
  free?: string[];
  values?: Record<string, unknown>;
  exercise?: Json;
}

interface DeckDocument {
  version: number;
  title?: string;
  preset: Entry[];
}

/** An entry as the server has read it. Text alone has no `lesson`. */
interface Slide {
  name: string;
  lesson: string;
  values: Values;
  controls: string[] | null;
  free: string[];
  exercise: Json;
  html: Values;
}

interface Deck {
  slides: Slide[];
  document: DeckDocument;
  file: string;
  packed: string;
  doubts?: string[];
}

/** What deck/show.js lends the page, which never imports it before it is needed. */
interface DeckOnShow extends Deck {
  open(number: number): void;
  show(): void;
  words(slide: Slide): { html: Values; departure?: string };
  link(): string;
  linkForCode(): Promise<{ link: string; note: string }>;
  toggleNotes(): void;
}

interface SlideChoices {
  numbers: Values;
  measures: string[];
  panels: Values;
  panel: string;
  controls: Values;
  usual: string[];
  doubts: string[];
  question: string;
  answer: string;
}
