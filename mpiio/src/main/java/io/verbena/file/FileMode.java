package io.verbena.file;

/** How a file is opened: one of the first three, and any of the others. Any thread may use them. */
public enum FileMode {
  READ_ONLY,
  WRITE_ONLY,
  READ_WRITE,
  /** Makes the file if it is missing. One that exists keeps its contents. */
  CREATE,
  /** With {@link #CREATE}, fails if the file exists. */
  EXCLUSIVE,
  DELETE_ON_CLOSE,
  /** Promises that nobody else has the file open. Verbena does not rely on it. */
  UNIQUE_OPEN,
  /** Allows access only at the shared pointer, and no seeking or resizing. */
  SEQUENTIAL,
  /** Starts all pointers at the end of the file. */
  APPEND
}
