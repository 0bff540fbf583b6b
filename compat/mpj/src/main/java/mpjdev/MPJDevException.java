package mpjdev;

import xdev.XDevException;

/** A supertype of every failed call. Any thread may use it. */
public class MPJDevException extends XDevException {
  private static final long serialVersionUID = 1;

  public MPJDevException() {}

  public MPJDevException(String message) {
    super(message);
  }

  public MPJDevException(Throwable cause) {
    super(cause);
  }
}
