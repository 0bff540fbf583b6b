package mpjbuf;

/** A committed buffer is written, or no section is begun. Any thread may use it. */
public class WrongStateException extends BufferException {
  private static final long serialVersionUID = 1;

  public WrongStateException() {}

  public WrongStateException(String message) {
    super(message);
  }
}
