package mpjbuf;

/** A buffer cannot grow any further. Any thread may use it. */
public class BufferOverflowException extends BufferException {
  private static final long serialVersionUID = 1;

  public BufferOverflowException() {}

  public BufferOverflowException(String message) {
    super(message);
  }
}
