package mpjbuf;

/** An array is not of its section's type. Any thread may use it. */
public class TypeMismatchException extends BufferException {
  private static final long serialVersionUID = 1;

  public TypeMismatchException() {}

  public TypeMismatchException(String message) {
    super(message);
  }
}
