package io.verbena.objects;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/** Why an object cannot be encoded or decoded. On its way out it learns in which field that was. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorKind kind;
  private @Nullable String field;
  private boolean isOfDepth;

  Refusal(String reason) {
    this(ErrorKind.OBJECT, reason, null);
  }

  Refusal(ErrorKind kind, String reason, @Nullable Throwable cause) {
    super(reason, cause, false, false);
    this.kind = kind;
  }

  static Refusal malformed(String detail) {
    return new Refusal("it is malformed: " + detail);
  }

  static Refusal tooDeep(String what) {
    Refusal refusal =
        new Refusal(what + " lies deeper than the limit of " + Descent.DEPTH_LIMIT + " levels");
    refusal.isOfDepth = true;
    return refusal;
  }

  boolean isOfDepth() {
    return isOfDepth;
  }

  /**
   * Stands for whatever was thrown.
   *
   * @param culprit the code that was running, such as "the codec of Point"
   */
  static Refusal of(Throwable thrown, String culprit) {
    if (thrown instanceof Refusal refusal) {
      return refusal;
    }
    if (thrown instanceof StackOverflowError) {
      return tooDeep("what " + culprit + " has reached");
    }
    ErrorKind kind = thrown instanceof OutOfMemoryError ? ErrorKind.NO_MEMORY : ErrorKind.OBJECT;
    return new Refusal(kind, culprit + " threw " + thrown, thrown);
  }

  /** The innermost field is the one that is kept. */
  Refusal in(@Nullable String outerField) {
    if (field == null) {
      field = outerField;
    }
    return this;
  }

  MpiException whileTrying(String attempt) {
    String place = field == null ? "" : "in field " + field + ", ";
    return new MpiException(kind, "cannot " + attempt + ": " + place + getMessage(), getCause());
  }
}
