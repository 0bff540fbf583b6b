package mpjbuf;

/** A count is negative, or the shape of a strided call is short. Any thread may use it. */
@SuppressWarnings("AvoidCommonTypeNames")
public class IllegalArgumentException extends BufferException {
  private static final long serialVersionUID = 1;

  public IllegalArgumentException() {}

  public IllegalArgumentException(String message) {
    super(message);
  }
}
