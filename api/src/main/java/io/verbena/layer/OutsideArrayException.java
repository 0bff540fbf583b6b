package io.verbena.layer;

import io.verbena.ErrorKind;
import io.verbena.MpiException;

/**
 * The refusal of items that do not lie within an array, or a buffer that wraps one, which was given
 * to {@link Storages}. Any thread may use it.
 */
public final class OutsideArrayException extends MpiException {
  private static final long serialVersionUID = 1;

  /** With the words of the check that failed. */
  public OutsideArrayException(String message) {
    super(ErrorKind.BUFFER, message);
  }
}
