package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A job's table of values in a PMI-1 server. Servers cut a value at a space or at 1,023 characters,
 * so each goes in pieces. Any thread may call.
 *
 * <pre>
 * key:   verbena-RANK-PIECE-KEY
 * value: m (more follow) or z (the last), then hexadecimal UTF-8
 * </pre>
 */
final class PmiTable {
  private static final int LONGEST_PIECE = 512;
  private static final int SHORTEST_PIECE = 16;

  private final PmiLine line;
  private final String name;
  private final int longestKey;
  private final int pieceDigits;

  /** A value never changes, so each is fetched once. */
  private final Map<String, String> known = new ConcurrentHashMap<>();

  PmiTable(PmiLine line) throws IOException {
    this.line = line;
    line.ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
    Map<String, String> limits = line.ask("get_maxes", "maxes");
    // Both limits count a closing zero byte.
    longestKey = number(limits, "keylen_max") - 1;
    pieceDigits =
        Math.clamp(number(limits, "vallen_max") - 2L, SHORTEST_PIECE, LONGEST_PIECE) / 2 * 2;
    name = field(line.ask("get_my_kvsname", "my_kvsname"), "kvsname");
  }

  void put(int rank, String key, String value) throws IOException {
    if (known.putIfAbsent(rank + "-" + key, value) != null) {
      throw new IllegalStateException("under PMI a key is put once, but " + key + " came again");
    }
    String digits = HexFormat.of().formatHex(value.getBytes(UTF_8));
    for (int piece = 0, end = -1; end < digits.length(); piece++) {
      int start = piece * pieceDigits;
      end = Math.min(start + pieceDigits, digits.length());
      String text = (end < digits.length() ? "m" : "z") + digits.substring(start, end);
      line.ask(
          "put kvsname=" + name + " key=" + keyOf(rank, piece, key) + " value=" + text,
          "put_result");
    }
  }

  @Nullable String get(int rank, String key) throws IOException {
    String value = known.get(rank + "-" + key);
    if (value != null) {
      return value;
    }
    StringBuilder digits = new StringBuilder();
    for (int piece = 0; value == null; piece++) {
      String text = getPlain(keyOf(rank, piece, key));
      if (text == null && piece == 0) {
        return null;
      }
      if (text == null || !text.matches("[mz]\\p{XDigit}*") || text.length() % 2 == 0) {
        throw new IOException("it has garbled the value of " + key + " from rank " + rank);
      }
      digits.append(text, 1, text.length());
      if (text.startsWith("z")) {
        value = new String(HexFormat.of().parseHex(digits), UTF_8);
      }
    }
    known.put(rank + "-" + key, value);
    return value;
  }

  /** A value as the server has it, such as one that it put there itself. */
  @Nullable String getPlain(String key) throws IOException {
    Map<String, String> reply =
        line.askLeniently("get kvsname=" + name + " key=" + key, "get_result");
    return PmiLine.isSuccess(reply) ? field(reply, "value") : null;
  }

  private String keyOf(int rank, int piece, String key) throws IOException {
    String whole = "verbena-" + rank + "-" + piece + "-" + key;
    if (whole.length() > longestKey || !key.matches("[\\w.-]+")) {
      throw new IOException("it cannot hold the key " + whole);
    }
    return whole;
  }

  static int number(Map<String, String> reply, String field) throws IOException {
    try {
      return Integer.parseInt(field(reply, field));
    } catch (NumberFormatException e) {
      throw new IOException("its " + field + " is not a number", e);
    }
  }

  private static String field(Map<String, String> reply, String field) throws IOException {
    String value = reply.get(field);
    if (value == null) {
      throw new IOException("its reply " + reply.get("cmd") + " lacks " + field);
    }
    return value;
  }
}
