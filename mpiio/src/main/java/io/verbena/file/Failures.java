package io.verbena.file;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.layer.LayerSupport;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Turns what goes wrong into exceptions of the right kind, first with the bare cause. */
final class Failures {
  private Failures() {}

  /** Work that may fail. */
  interface Step {
    void run() throws IOException;
  }

  /** Runs a step, and gives its failure, which other ranks may yet have to hear of. */
  static @Nullable MpiException of(Step step) {
    try {
      step.run();
      return null;
    } catch (IOException | RuntimeException | OutOfMemoryError thrown) {
      return of(thrown);
    }
  }

  static MpiException of(Throwable thrown) {
    return switch (thrown) {
      case MpiException failure -> failure;
      case NoSuchFileException _ ->
          new MpiException(ErrorKind.NO_SUCH_FILE, "No such file or directory", thrown);
      case FileAlreadyExistsException _ ->
          new MpiException(ErrorKind.FILE_EXISTS, "File exists", thrown);
      case AccessDeniedException _ ->
          new MpiException(ErrorKind.ACCESS, "Permission denied", thrown);
      case FileSystemException failure when failure.getReason() != null ->
          ofReason(failure.getReason(), thrown);
      case IOException _ when thrown.getMessage() != null -> ofReason(thrown.getMessage(), thrown);
      case OutOfMemoryError _ -> new MpiException(ErrorKind.NO_MEMORY, thrown.toString(), thrown);
      default -> new MpiException(ErrorKind.IO, thrown.toString(), thrown);
    };
  }

  /** The JDK gives no error number, only the C library's words for it. */
  private static MpiException ofReason(String reason, Throwable thrown) {
    ErrorKind kind =
        switch (reason) {
          case "No space left on device" -> ErrorKind.NO_SPACE;
          case "Disk quota exceeded" -> ErrorKind.QUOTA;
          case "Read-only file system" -> ErrorKind.READ_ONLY;
          case "Operation not permitted" -> ErrorKind.ACCESS;
          case "Is a directory", "Not a directory", "File name too long" -> ErrorKind.BAD_FILE;
          default -> reason.contains("symbolic link") ? ErrorKind.BAD_FILE : ErrorKind.IO;
        };
    return new MpiException(kind, reason, thrown);
  }

  /** Puts the call, the path and the program's line in front of a cause. */
  static MpiException inCall(String call, Path path, Throwable thrown) {
    MpiException bare = of(thrown);
    String message = call + "(" + path + ")" + LayerSupport.callSite() + ": " + bare.getMessage();
    return new MpiException(bare.kind(), message, bare.getCause());
  }

  static MpiException inCall(int rank, String call, Path path, Throwable thrown) {
    return inCall("rank " + rank + ": " + call, path, thrown);
  }
}
