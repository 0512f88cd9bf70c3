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
}

interface Preset {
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
