// Generated from crates/app/src/api. To refresh it, run the app's tests with CLAUSA_UPDATE=1.

/**
 * A round's labels and links, on the clauses of another round.
 */
export type Aligned = { number: number, labels: Array<string | null>, links: Array<Link>, };

export type Bookmark = { review: string, 
/**
 * Find the clause by overlap: it may have been split or merged since.
 */
clause: Span, };

/**
 * One rule, broken at one clause.
 */
export type Breach = { kind: BreachKind, clause: number, message: string, };

export type BreachKind = "unlabelled" | "too_many" | "unlinked" | "wrong_target" | "several_links" | "cycle";

export type ClauseSuggestion = { 
/**
 * The clause that this is about.
 */
clause: Span, 
/**
 * An edit hands this back as its `shown`.
 */
label: Shown, 
/**
 * Up to three links from this clause, the likeliest first. Each has a `target`, and its
 * `value` is the link type.
 */
links: Array<Shown>, 
/**
 * Whether the first of `links` is ready and likelier than no link at all.
 */
link_proposed: boolean, };

export type Code = "cancelled" | "rules" | "not_a_project" | "newer_version" | "exists" | "bad_input" | "storage" | "model" | "internal";

/**
 * Two copies of a round were edited apart. Deciding the clause again settles it.
 */
export type Conflict = { 
/**
 * The id of the event that disagreed.
 */
event: string, clause: number | null, message: string, };

/**
 * One review with the annotator's own rounds: all that the annotation screen shows.
 */
export type Desk = { 
/**
 * What commands call the review.
 */
review: string, 
/**
 * What files and people call it.
 */
id: string, 
/**
 * Its place in the project, from 1.
 */
number: number, 
/**
 * Spans count its code points, not its UTF-16 units.
 */
text: string, meta: { [key in string]: JsonValue }, 
/**
 * Oldest first, and never empty. Only the last can be edited.
 */
rounds: Array<RoundView>, 
/**
 * The round before the last, on the last one's clauses.
 */
last_round: Aligned | null, 
/**
 * For each clause, where a new link points when no model has a proposal: the nearest
 * earlier clause that the rules allow.
 */
default_targets: Array<number | null>, suggestions: Suggestions, };

/**
 * What makes one review in a text file.
 */
export type Divide = "lines" | "paragraphs" | "whole";

/**
 * One step of a decision. The steps of one event are undone together.
 *
 * The store fills in each `replaces` with what the author saw there. A replay that finds
 * something else knows that two copies were edited apart, and shows both values.
 */
export type Edit = { "edit": "start", } | { "edit": "label", clause: Span, label: string | null, via: Via, shown: Shown | null, } | { "edit": "link", source: Span, to: LinkEnd | null, via: Via, shown: Shown | null, } | { "edit": "split", clause: Span, at: number, } | { "edit": "merge", first: Span, second: Span, } | { "edit": "flag", clause: Span | null, flagged: boolean, } | { "edit": "note", clause: Span | null, text: string, } | { "edit": "finish", override_reason: string | null, } | { "edit": "skip" };

export type EncoderStatus = { "state": "loading" } | { "state": "missing", name: string, } | { "state": "failed", name: string, message: string, } | { "state": "ready", name: string, device: string, };

export type ExportOptions = { format: Format, overwrite: boolean, };

export type ExportSummary = { reviews: number, annotations: number, 
/**
 * What the format could not hold.
 */
messages: Array<string>, };

export type Failure = { code: Code, 
/**
 * Names the cause and the next step.
 */
message: string, };

/**
 * Chooses reviews by the viewer's own last round.
 */
export type Filter = "all" | "open" | "new" | "draft" | "finished" | "skipped" | "flagged" | "breached";

/**
 * A kind of file or folder. `Display` and `FromStr` use the command line's names.
 */
export type Format = "jsonl" | "csv" | "xlsx" | "ods" | "json" | "text" | "brat" | "label_studio" | "doccano" | "cas_json" | "prodigy" | "conll" | "aif" | "huggingface";

export type ImportOptions = { read: ReadOptions, 
/**
 * Adds unknown labels and link types to the scheme, where they would be an error.
 */
extend_scheme: boolean, 
/**
 * The scheme's id for a label or link type that the file calls something else.
 */
names: { [key in string]: string }, };

export type ImportSummary = { added: number, 
/**
 * Reviews that the project already had.
 */
known: number, 
/**
 * New annotations.
 */
annotations: number, 
/**
 * New annotations that are finished and break a rule. They are kept and flagged.
 */
breached: number, 
/**
 * What was read, skipped, renamed or added to the scheme.
 */
messages: Array<string>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * Where an undo or a redo took effect.
 */
export type Jump = { desk: Desk, clause: number | null, 
/**
 * Such as "label" or "split".
 */
what: string, };

/**
 * A label, with the rules that apply to a clause that has it.
 */
export type Label = { 
/**
 * What events and files call it. This never changes.
 */
id: string, 
/**
 * What people read.
 */
name: string, 
/**
 * One character, or empty for a label that has no key.
 */
key: string, 
/**
 * As `#rrggbb`.
 */
color: string, definition: string, examples: Array<string>, 
/**
 * How many clauses of a review may have it; `None` for any number.
 */
at_most: number | null, 
/**
 * The labels that it may link to; `None` for any.
 */
targets: Array<string> | null, needs_link: boolean, };

/**
 * A link between two clauses of one review, which are counted from 0.
 */
export type Link = { source: number, target: number, 
/**
 * The id of one of the scheme's link types.
 */
type: string, };

/**
 * Where a link points, and how.
 */
export type LinkEnd = { target: Span, type: string, };

export type LinkType = { id: string, name: string, definition: string, };

export type ModelStatus = { encoder: EncoderStatus, 
/**
 * How many reviews the project's own label model has learned; null while there is none.
 */
learned_reviews: number | null, 
/**
 * Whether the scheme has a starter model, which suggests before anything is learned.
 */
has_starter: boolean, training: boolean, 
/**
 * The last failure of a model thread. Labelling goes on.
 */
problem: string | null, };

/**
 * An annotator's flag or remark, on a clause or on the whole review.
 */
export type Note = { clause: number | null, flagged: boolean, text: string, };

/**
 * What the app tells the window unasked, as the Tauri event `notice`.
 */
export type Notice = { "notice": "suggestions", review: string, } | { "notice": "models", status: ModelStatus, } | { "notice": "progress", job: string, progress: Progress, };

/**
 * The argument of the shell's `pick` command, which shows the system's file dialog and
 * returns the path, or null.
 */
export type Pick = { "pick": "new_project" } | { "pick": "project" } | { "pick": "scheme" } | { "pick": "import_file" } | { "pick": "import_folder" } | { "pick": "export", file_name: string, };

export type Piece = { text: string, matched: boolean, };

/**
 * The start of a file, as it would be imported.
 */
export type Preview = { format: Format, 
/**
 * `None` for a workbook.
 */
encoding: string | null, 
/**
 * Empty unless the file is a table or a list of records.
 */
columns: Array<string>, 
/**
 * The choice made. Empty where it is ambiguous, and then so is `reviews`.
 */
text_columns: Array<string>, 
/**
 * The columns that could hold the text, likeliest first.
 */
candidates: Array<string>, 
/**
 * The first rows, one cell a column.
 */
rows: Array<Array<string>>, 
/**
 * The first texts.
 */
reviews: Array<string>, 
/**
 * A workbook's sheets.
 */
sheets: Array<string>, 
/**
 * The row that names a table's columns, counted from 1.
 */
header_row: number | null, 
/**
 * How a text file is divided.
 */
divide: Divide | null, 
/**
 * The names seen in the part that was read, as the file spells them.
 */
labels: Array<string>, link_types: Array<string>, annotators: Array<string>, 
/**
 * Whether the whole input was read, so that the names above are all that it has.
 */
complete: boolean, warnings: Array<string>, };

export type Progress = { stage: string, 
/**
 * The share of the stage that is done, where it is known.
 */
done: number | null, };

export type ProjectView = { name: string, path: string, scheme: Scheme, 
/**
 * Null until `set_annotator`. Commands about reviews need one.
 */
annotator: string | null, 
/**
 * Everyone whom the project knows by name.
 */
people: Array<string>, suggestions_on: boolean, bookmark: Bookmark | null, counts: ReviewCounts, };

/**
 * Whatever is left unset is detected.
 */
export type ReadOptions = { format: Format | null, 
/**
 * Names, or numbers counted from 1. Several are joined with a line break.
 */
text_columns: Array<string>, 
/**
 * The column that identifies a review. Without one, ids are derived from the texts.
 */
id_column: string | null, 
/**
 * The one sheet of a workbook to read. By default, every sheet that has reviews is read.
 */
sheet: string | null, 
/**
 * The row that names the columns, counted from 1; 0 says that there is none.
 */
header_row: number | null, 
/**
 * A label such as `utf-8` or `windows-1252`.
 */
encoding: string | null, divide: Divide | null, 
/**
 * Leaves out a review whose text came earlier, unless it has annotations.
 */
drop_repeats: boolean, 
/**
 * Takes this many reviews at random from those that pass the filters.
 */
sample: number | null, seed: number, min_words: number | null, max_words: number | null, };

export type Recent = { path: string, name: string, exists: boolean, };

/**
 * How many reviews each filter finds.
 */
export type ReviewCounts = { all: number, new: number, draft: number, finished: number, skipped: number, flagged: number, breached: number, };

export type ReviewPage = { 
/**
 * How many reviews match, on all pages.
 */
total: number, rows: Array<ReviewRow>, };

export type ReviewQuery = { filter: Filter, 
/**
 * Words that must all start a word of the text or id. Double quotes hold a phrase together.
 */
search: string, };

export type ReviewRow = { review: string, id: string, number: number, 
/**
 * The start of the text, or the part around a search's first match.
 */
excerpt: Array<Piece>, 
/**
 * The number of the viewer's last round; 0 where there is none.
 */
round: number, status: Status | null, clauses: number, labelled: number, flagged: boolean, breached: boolean, };

export type RoundView = { number: number, 
/**
 * Null before the first decision.
 */
status: Status | null, clauses: Array<Span>, labels: Array<string | null>, links: Array<Link>, notes: Array<Note>, breaches: Array<Breach>, override_reason: string | null, conflicts: Array<Conflict>, };

export type Scheme = { name: string, labels: Array<Label>, link_types: Array<LinkType>, };

/**
 * What a model proposed for one decision.
 */
export type Shown = { 
/**
 * The id of a label, or of a link type.
 */
value: string, 
/**
 * The proposed target, where the proposal is a link.
 */
target?: Span, confidence: number, model: string, };

/**
 * A stretch of a text in Unicode code points. `end` is excluded.
 */
export type Span = { start: number, end: number, };

export type Start = { 
/**
 * The newest first.
 */
recent: Array<Recent>, 
/**
 * The name last given on this computer, to offer when a project asks.
 */
last_annotator: string | null, 
/**
 * The project that is open: the one named at launch, else the one last open.
 */
project: ProjectView | null, 
/**
 * Why that project could not be opened.
 */
problem: Failure | null, };

export type Status = "draft" | "finished" | "skipped";

export type Step = "next" | "previous";

export type Suggestions = { 
/**
 * One entry a clause of the last round, labelled or not. Empty while suggestions are off,
 * no model has read the review yet, or no model knows the scheme.
 */
clauses: Array<ClauseSuggestion>, 
/**
 * A model is still at work on this review, and a `suggestions` notice will follow.
 */
pending: boolean, };

export type Via = "chosen" | "accepted" | "kept" | "predicted";

export interface Commands {
  /** What the window starts with. Reopens the project that was open when it last quit. */
  start: { args: Record<string, never>; reply: Start };
  /** Makes a project and opens it. `scheme` is `hotel`, `essay` or a file's path. */
  create_project: { args: { path: string; scheme: string }; reply: ProjectView };
  open_project: { args: { path: string }; reply: ProjectView };
  /** Opens the sample project of invented reviews, making it the first time. */
  open_sample: { args: Record<string, never>; reply: ProjectView };
  close_project: { args: Record<string, never>; reply: null };
  /** The open project as it is now. Another program may have changed it. */
  project: { args: Record<string, never>; reply: ProjectView };
  /** Says who is annotating. A name that the project knows resumes that person's work. */
  set_annotator: { args: { name: string }; reply: ProjectView };
  set_suggestions: { args: { on: boolean }; reply: ProjectView };
  list_reviews: { args: { query: ReviewQuery; offset: number; limit: number }; reply: ReviewPage };
  /** The key of the review after or before `from` among those that match; with `from` null, of the first or last. Null where there is none. */
  step_review: { args: { from: string | null; step: Step; query: ReviewQuery }; reply: string | null };
  open_review: { args: { review: string }; reply: Desk };
  /** Commits one decision, which is one step of undo. `round` is the last round's number, or with a `start` edit the next. `active_ms` is the active time since the last decision. */
  edit: { args: { review: string; round: number; edits: Array<Edit>; active_ms: number }; reply: Desk };
  /** Takes back the annotator's last decision, in whichever review. Null where there is none. */
  undo: { args: Record<string, never>; reply: Jump | null };
  redo: { args: Record<string, never>; reply: Jump | null };
  /** Remembers where the annotator is, for the next launch. */
  bookmark: { args: { review: string; clause: Span }; reply: null };
  /** The suggestions that are ready now. Never waits for a model. */
  suggestions: { args: { review: string }; reply: Suggestions };
  /** One of the annotator's rounds, carried by overlap onto the clauses of another. */
  align: { args: { review: string; round: number; onto: number }; reply: Aligned };
  preview_import: { args: { path: string; options: ImportOptions }; reply: Preview };
  /** All or nothing. `job` is any id of the caller's: it marks the `progress` notices. */
  import: { args: { job: string; path: string; options: ImportOptions }; reply: ImportSummary };
  export: { args: { job: string; path: string; options: ExportOptions }; reply: ExportSummary };
  download_encoder: { args: { job: string }; reply: null };
  /** Makes the job's own call fail with the code `cancelled`. */
  cancel: { args: { job: string }; reply: null };
  models: { args: Record<string, never>; reply: ModelStatus };
}
