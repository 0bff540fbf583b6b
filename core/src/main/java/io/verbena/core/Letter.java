package io.verbena.core;

import io.verbena.spi.Memory;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What ranks tell each other about failures. It has any length, needs no receive, and passes on a
 * revoked communicator. Its frames follow each other, and their header's id counts all its ints.
 *
 * <pre>
 * | subject | to | from | number | words ... |
 * </pre>
 *
 * @param to the receiver's context
 * @param from the sender's, which tells a communicator from an earlier one with the same id
 * @param number the place of an {@link Agreement} among those of its communicator
 */
@SuppressWarnings({"ArrayRecordComponent", "EnumOrdinal"})
record Letter(Subject subject, int to, int from, int number, int... words) {
  enum Subject {
    /** Names ranks of the job, and no communicator. */
    LOST,
    /** Its number is the member that has revoked. */
    REVOKED,
    CONTRIBUTION,
    PROPOSAL,
    RECEIPT,
    COMMIT
  }

  private static final List<Subject> SUBJECTS = List.of(Subject.values());
  private static final int HEAD = 4;

  void send(Peer peer) {
    int[] all = Arrays.copyOf(new int[] {subject.ordinal(), to, from, number}, HEAD + words.length);
    System.arraycopy(words, 0, all, HEAD, words.length);
    for (int sent = 0; sent < all.length; ) {
      int count = Math.min(all.length - sent, peer.fragment / Integer.BYTES);
      long frame = peer.reserve(Frames.HEADER + count * Integer.BYTES);
      Memory.putLong(frame, Frames.header(Frames.LETTER, all.length));
      for (int index = 0; index < count; index++) {
        Memory.putInt(frame + Frames.HEADER + (long) index * Integer.BYTES, all[sent++]);
      }
      peer.dispatch();
    }
  }

  /** An answer without words. */
  Letter reply(Subject answer) {
    return new Letter(answer, from, to, number);
  }

  /** Takes a frame, and hands the letter on if that was its last. */
  static void onFrame(Engine engine, Peer peer, long frame, int bytes) {
    IntArrayList ints = peer.letter != null ? peer.letter : new IntArrayList();
    for (int at = Frames.HEADER; at + Integer.BYTES <= bytes; at += Integer.BYTES) {
      ints.addInt(Memory.getInt(frame + at));
    }
    peer.letter = ints.size() < Frames.id(Memory.getLong(frame)) ? ints : null;
    if (peer.letter != null) {
      return;
    }
    Letter letter = parse(ints.toIntArray());
    Context context = letter == null ? null : engine.contexts.find(letter.to);
    if (letter == null) {
      engine.losses.onLinkBroken(peer.rank, "it sent a letter that cannot be read");
    } else if (letter.subject == Subject.LOST) {
      engine.losses.onNews(peer, letter.words);
    } else if (context != null) {
      context.standing.onLetter(peer, letter);
    }
  }

  private static @Nullable Letter parse(int[] all) {
    return all.length < HEAD || all[0] < 0 || all[0] >= SUBJECTS.size()
        ? null
        : new Letter(
            SUBJECTS.get(all[0]),
            all[1],
            all[2],
            all[3],
            Arrays.copyOfRange(all, HEAD, all.length));
  }
}
