// What the server sends about a study. uploads/study.py and study_bench.py make these.

interface StudyOption {
  key: string;
  label: string;
  about: string;
  unit: string;
  initial: string | number | boolean | null;
  options: Values | null;
  ofRecipe: boolean;
}

interface StudySettings {
  groups: Record<string, StudyOption[]>;
  against: string;
  theories: Values;
  mostFiles: number;
}

interface StudyDay {
  animal: string;
  day: string;
  file: string;
  events: string;
}

interface StudyPanel {
  name: string;
  title: string;
  caption: string;
  figure: Figure;
  blocks: Json[];
  notes: string[];
}

interface StudyResult {
  summary: string;
  problems: string[];
  failed: Values;
  question: Question | null;
  columns: string[];
  panels: StudyPanel[];
  effects: Json[];
  methods: string;
  files: Values;
}

/** A file under its path in the study. */
type StudyFile = [path: string, file: File];
