package io.verbena;

/** What went wrong, after MPI's error classes. Any thread may use them. */
public enum ErrorKind {
  /** A buffer is too short for its count, read-only, closed, or confined to another thread. */
  BUFFER,
  COUNT,
  /** A datatype is malformed, or fits neither its storage nor the message. */
  TYPE,
  TAG,
  RANK,
  ROOT,
  /** A request or matched message is in the wrong state for the call. */
  REQUEST,
  /** A reduction is not defined on the datatype, or its function has thrown. */
  OP,
  /** A message is longer than the buffer that receives it. */
  TRUNCATE,
  /** A one-sided access lies outside its window. */
  RANGE,
  /** A one-sided access lies outside an epoch, or epochs are opened and closed out of turn. */
  EPOCH,
  /** A window is of the wrong flavor for the call, or cannot be made as asked. */
  WINDOW,
  /** A call does not suit the kind of communicator, or a group does not suit the call. */
  COMMUNICATOR,
  /** A grid or graph is malformed, missing, or does not fit. */
  TOPOLOGY,
  /** Ranks disagree on a collective, or it has failed on another rank. */
  MISMATCH,
  /** An object cannot be encoded, or a message cannot be decoded or may not be. */
  OBJECT,
  /** A file, or the folder that should hold it, is missing. */
  NO_SUCH_FILE,
  FILE_EXISTS,
  /** A path cannot name a file, or names a folder. */
  BAD_FILE,
  /** The user has no permission for a file, or it was not opened for reading. */
  ACCESS,
  /** A file was opened only for reading, or its file system is read-only. */
  READ_ONLY,
  /** The modes of a file contradict each other. */
  MODE,
  /** A disk is full. */
  NO_SPACE,
  QUOTA,
  /** A file cannot do what is asked: a sequential one cannot seek, for one. */
  UNSUPPORTED,
  /** Reading or writing has failed for another reason. */
  IO,
  /** An argument of no other kind is out of range. */
  ARGUMENT,
  /** Ranks that were to be spawned did not start. */
  SPAWN,
  /** A port is not open, or cannot be reached. */
  PORT,
  /** A service name is not published, or is taken. */
  NAME,
  /** A rank has revoked the communicator. */
  REVOKED,
  NO_MEMORY,
  /** A peer is gone, or the job was aborted. */
  PEER_LOST,
  /** The job, or the object called, is not open. */
  CLOSED,
  /** The job could not start: a bad setting, or a transport that is not available. */
  START
}
