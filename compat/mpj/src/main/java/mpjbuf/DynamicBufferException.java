package mpjbuf;

/** Objects cannot be written or read. Any thread may use it. */
public class DynamicBufferException extends BufferException {
  private static final long serialVersionUID = 1;

  public DynamicBufferException(String message, Throwable cause) {
    super(message, cause);
  }
}
