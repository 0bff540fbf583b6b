package io.verbena.launcher.support;

/** Users' words, in messages and as numbers. Any thread may call. */
public final class Text {
  private static final int LONGEST_QUOTE = 80;

  private Text() {}

  /** Short, and with nothing that a terminal would act on. */
  public static String quote(String word) {
    String shown = word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word;
    return "'" + shown.replaceAll("\\p{C}", "?") + "'";
  }

  /** Throws {@link IllegalArgumentException} for all but a whole number in the range. */
  public static int number(String what, String word, int least, int most) {
    try {
      int number = Integer.parseInt(word);
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException noNumber) {
      // The same words suit both mistakes.
    }
    throw new IllegalArgumentException(
        what + " is " + quote(word) + ", but must be a number from " + least + " to " + most);
  }
}
