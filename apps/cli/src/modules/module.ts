import type { StudyListing } from "@hstar/client";

/**
 * A user's module as it was when this process started. Every thread and child loads this and not the files, so
 * an edit cannot reach a sweep that is running.
 */
export interface StudyModule {
  /** As the user gave it, for messages. */
  readonly path: string;
  readonly url: string;
  /** The user's own files as JavaScript, by URL. Packages and CommonJS are read from disk, and only compared. */
  readonly files: Readonly<Record<string, SourceFile>>;
  /** The hash of all the code, which is null until it has been loaded once. */
  readonly code: string | null;
}

export interface SourceFile {
  readonly javascript: string;
  /** Of the text on disk. */
  readonly digest: string;
}

export interface ReadModule extends StudyModule {
  readonly studies: readonly StudyListing[];
}
