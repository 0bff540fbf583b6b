package io.verbena.core;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;

import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/** Checks of arguments. Each gives its objection, or null; the wording is kept off the hot path. */
final class Checks {
  /** Matches every element type. */
  static final int UNTYPED = Element.BYTE.mask();

  /** The fingerprint of an encoded object, which has two bytes or more. No element has it. */
  static final int OBJECT = 0;

  static final Fault NULL_SPAN = new Fault(ErrorKind.BUFFER, "the buffer is null");

  private Checks() {}

  static @Nullable Fault present(@Nullable Span span) {
    return span == null ? NULL_SPAN : null;
  }

  static @Nullable Fault present(@Nullable Span one, @Nullable Span other) {
    return one == null ? NULL_SPAN : present(other);
  }

  static @Nullable Fault destination(int rank, int tag, int size) {
    if (!isRank(rank, size) && rank != NULL_RANK) {
      return badRank(ErrorKind.RANK, "destination", rank, size);
    }
    return tag < 0 ? badTag(tag) : null;
  }

  static @Nullable Fault source(int rank, int tag, int size) {
    if (rank < NULL_RANK || rank >= size) {
      return badRank(ErrorKind.RANK, "source", rank, size);
    }
    return tag < ANY_TAG ? badTag(tag) : null;
  }

  static boolean isRank(int rank, int size) {
    return rank >= 0 && rank < size;
  }

  static Fault badRank(ErrorKind kind, String role, int rank, int size) {
    return new Fault(kind, role + " " + rank + " is not a rank: they run from 0 to " + (size - 1));
  }

  private static Fault badTag(int tag) {
    return new Fault(ErrorKind.TAG, "tag " + tag + " is not in 0 to " + Integer.MAX_VALUE);
  }

  static @Nullable Fault writable(Span buffer) {
    return buffer.isWritableTarget() ? null : unwritable(buffer);
  }

  private static Fault unwritable(Span buffer) {
    return buffer.isReadOnly()
        ? new Fault(ErrorKind.BUFFER, "the buffer of " + buffer + " is read-only")
        : new Fault(
            ErrorKind.TYPE, "the elements of " + buffer + " overlap, so none can be filled");
  }

  static @Nullable Fault apart(Span data, Span buffer) {
    return data.overlaps(buffer)
        ? new Fault(ErrorKind.BUFFER, "the data to send and the buffer to fill overlap")
        : null;
  }

  /**
   * Whether a message can go into a buffer, by their fingerprints.
   *
   * @param buffer null if it is the library's own memory
   */
  static @Nullable Fault fit(
      int sent, long sentBytes, @Nullable Span buffer, int expected, long room) {
    boolean fits = sentBytes <= room;
    // A message may end before a mixed type's later elements.
    int prefix = buffer == null ? expected : buffer.datatype().fingerprint(sentBytes);
    boolean alike = sent == prefix || isUntyped(sent, expected) || sentBytes == 0 || room == 0;
    if (alike && fits) {
      return null;
    }
    String holds = buffer != null && isMixed(expected) ? buffer.toString() : amount(expected, room);
    if (sent == expected && Integer.bitCount(sent) == 1) {
      holds = holds.substring(0, holds.indexOf(' '));
    }
    return new Fault(
        alike ? ErrorKind.TRUNCATE : ErrorKind.TYPE,
        "the message has " + amount(sent, sentBytes) + ", but the buffer holds " + holds);
  }

  /** Whether a fingerprint is too long for a header: see {@link Frames}. */
  static boolean isMixed(int fingerprint) {
    return fingerprint > 0xff;
  }

  static boolean isUntyped(int one, int other) {
    return one == UNTYPED || other == UNTYPED;
  }

  /** Such as "10 INT", from an element mask or a fingerprint. */
  static String amount(int mask, long bytes) {
    for (Element element : Element.values()) {
      if (mask == element.mask()) {
        return bytes / element.bytes() + " " + element;
      }
    }
    if (mask == OBJECT && bytes > 1) {
      return "an object of " + bytes + " bytes";
    }
    return bytes + (mask == 0 ? " bytes" : " bytes of mixed elements");
  }

  static String rankName(int rank) {
    return rank == NULL_RANK ? "NULL_RANK" : Integer.toString(rank);
  }

  static String pattern(int source, int tag) {
    return "source="
        + (source == ANY_SOURCE ? "ANY_SOURCE" : rankName(source))
        + ", tag="
        + (tag == ANY_TAG ? "ANY_TAG" : Integer.toString(tag));
  }
}
