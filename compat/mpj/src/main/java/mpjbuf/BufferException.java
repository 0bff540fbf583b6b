package mpjbuf;

/** A failed call on a {@link Buffer}. Any thread may use it. */
public class BufferException extends Exception {
  private static final long serialVersionUID = 1;

  public BufferException() {}

  public BufferException(String message) {
    super(message);
  }

  public BufferException(String message, Throwable cause) {
    super(message, cause);
  }
}
