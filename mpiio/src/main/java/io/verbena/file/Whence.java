package io.verbena.file;

/** What a seek counts from. Any thread may use them. */
public enum Whence {
  /** The view's first item. */
  START,
  CURRENT,
  /** The view's first item that starts at or after the end of the file. */
  END
}
