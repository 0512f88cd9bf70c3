// What the server sends about a visitor's file. uploads/ makes these.

interface UploadSettings {
  accept: string;
  mostBytes: number;
  tooLarge: string;
  exampleKeys: string[];
  fittedKeys: string[];
  /** The recipe's options that name columns, with what each makes of its column. */
  roles: Values;
  /** Those that name several. */
  lists: string[];
  options: { key: string; label: string; about: string; unit: string; options: Values | null }[];
}

interface PreviewColumn {
  name: string;
  role: string;
  cells: string[];
  /** In place of a column: how many like its neighbours are left out. */
  more?: number;
}

interface PreviewSheet {
  title: string;
  rows: number;
  offered: string[];
  columns: PreviewColumn[];
}

interface Preview {
  sheets: PreviewSheet[];
  figure: Figure | null;
  /** As TOML, with every proposal written in. */
  recipe: string;
}

interface Question {
  key: string;
  text: string;
  answers: [key: string, value: string, label: string][];
}

/** How a job ended. A cancelled one has none of these. */
interface JobEnd {
  result?: Json;
  question?: Question;
  error?: string;
  key?: string;
  preview?: Preview;
}

interface Subject {
  name: string;
  pack: string;
  ticket: string;
}
