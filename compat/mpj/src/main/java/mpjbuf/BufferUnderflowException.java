package mpjbuf;

/** A buffer has no further section. Any thread may use it. */
public class BufferUnderflowException extends BufferException {
  private static final long serialVersionUID = 1;

  public BufferUnderflowException() {}

  public BufferUnderflowException(String message) {
    super(message);
  }
}
