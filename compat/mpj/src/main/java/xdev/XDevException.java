package xdev;

/** A supertype of every failed call. Any thread may use it. */
public class XDevException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public XDevException() {}

  public XDevException(String message) {
    super(message);
  }

  public XDevException(Throwable cause) {
    super(cause);
  }
}
