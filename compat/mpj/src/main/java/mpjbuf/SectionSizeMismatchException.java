package mpjbuf;

/** A read passes the end of a section, or leaves one unfinished. Any thread may use it. */
public class SectionSizeMismatchException extends BufferException {
  private static final long serialVersionUID = 1;

  public SectionSizeMismatchException() {}

  public SectionSizeMismatchException(String message) {
    super(message);
  }
}
