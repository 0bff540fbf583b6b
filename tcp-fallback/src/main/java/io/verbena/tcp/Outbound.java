package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.linux.RawSocket;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What waits to be written to one connection: a buffer of records, and puts, whose bytes go
 * straight from their owner's memory. A put goes in pieces, so that frames can pass between them.
 */
final class Outbound {
  private static final int MAX_BUFFER = Wire.MAX_PAYLOAD + (64 << 10);
  private static final int PIECE = 8 * Wire.WRITE_UNIT;

  private static final class Put {
    long key;
    long remote;
    long local;
    long left;
    Link.@Nullable Completion completion;
  }

  private final ArrayDeque<Put> puts = new ArrayDeque<>();
  private final ArrayDeque<Put> finished = new ArrayDeque<>();
  private final ArrayDeque<Put> spares = new ArrayDeque<>();

  private ByteBuffer buffer = ByteBuffer.allocateDirect(Wire.FIRST_BUFFER);
  private long base = Wire.addressOf(buffer);
  private int start;
  private int end;

  /** The bytes of the first put that belong on the wire after {@link #pieceAfter}. */
  private int pieceLeft;

  private int pieceAfter;

  int bufferedBytes() {
    return end - start;
  }

  boolean isEmpty() {
    return start == end && puts.isEmpty();
  }

  boolean hasPuts() {
    return !puts.isEmpty();
  }

  /** The address at which a record of this length can be built, or {@link Link#FULL}. */
  long reserve(int bytes) {
    return end + bytes <= buffer.capacity() || makeRoom(bytes) ? base + end : Link.FULL;
  }

  void append(int bytes) {
    end += bytes;
  }

  private boolean makeRoom(int bytes) {
    if (buffer.capacity() < MAX_BUFFER) {
      ByteBuffer larger = ByteBuffer.allocateDirect(Math.min(MAX_BUFFER, 2 * (end + bytes)));
      moveTo(larger, Wire.addressOf(larger));
    } else if (end - start <= start) {
      moveTo(buffer, base);
    }
    return end + bytes <= buffer.capacity();
  }

  private void moveTo(ByteBuffer target, long targetBase) {
    // Records stay 8-byte aligned, though a write can stop anywhere.
    int shift = start & -Long.BYTES;
    if (end > shift) {
      Memory.copy(base + shift, targetBase, end - shift);
    }
    buffer = target;
    base = targetBase;
    start -= shift;
    end -= shift;
    pieceAfter -= shift;
  }

  void put(long key, long remote, long local, long bytes, Link.Completion completion) {
    Put put = spares.isEmpty() ? new Put() : spares.removeLast();
    put.key = key;
    put.remote = remote;
    put.local = local;
    put.left = bytes;
    put.completion = completion;
    puts.addLast(put);
  }

  /**
   * Writes until all is out, the socket is full or the limit is reached. Gives the bytes written.
   */
  long write(Stream stream, long limit) throws IOException {
    long total = 0;
    while (total < limit && !isEmpty()) {
      if (pieceLeft == 0 && !puts.isEmpty()) {
        beginPiece(puts.getFirst());
      }
      int records = (int) Math.min(limit, (pieceLeft > 0 ? pieceAfter : end) - start);
      int wanted = records > 0 ? records : pieceLeft;
      int written = records > 0 ? writeRecords(stream, records) : writePiece(stream);
      total += written;
      if (written < wanted) {
        break;
      }
    }
    if (end - start <= Wire.MAX_FRAME) {
      // Reusing the front keeps the buffer in cache.
      moveTo(buffer, base);
    }
    return total;
  }

  /**
   * Writes all that waits, then the header of the long frame that is being built, and then up to so
   * many bytes of its payload from elsewhere. Gives how many of those have left.
   */
  int writeAhead(RawSocket socket, @Nullable Object array, long offset, int bytes, boolean more)
      throws IOException {
    int payload = end + Wire.LONG_HEADER;
    start += socket.send(null, base + start, payload - start, true);
    int written = start < payload ? 0 : socket.send(array, offset, bytes, more);
    start += written;
    return written;
  }

  private void beginPiece(Put put) {
    long header = reserve(Wire.PUT_HEADER);
    if (header != Link.FULL) {
      pieceLeft = (int) Math.min(PIECE, put.left);
      Memory.putInt(header, Wire.PUT);
      Memory.putInt(header + Wire.LENGTH, pieceLeft);
      Memory.putLong(header + Wire.KEY, put.key);
      Memory.putLong(header + Wire.ADDRESS, put.remote);
      append(Wire.PUT_HEADER);
      pieceAfter = end;
    }
  }

  private int writeRecords(Stream stream, int bytes) throws IOException {
    int written = stream.write(base + start, bytes, pieceLeft > 0);
    start += written;
    return written;
  }

  private int writePiece(Stream stream) throws IOException {
    Put put = puts.getFirst();
    int written = stream.write(put.local, pieceLeft, false);
    pieceLeft -= written;
    put.local += written;
    put.remote += written;
    if ((put.left -= written) == 0) {
      finished.addLast(puts.removeFirst());
    }
    return written;
  }

  /** Forgets all that waits. No completion runs. */
  void discard() {
    puts.clear();
    finished.clear();
    start = 0;
    end = 0;
    pieceLeft = 0;
  }

  boolean hasCompletions() {
    return !finished.isEmpty();
  }

  /** Apart from {@link #write}, because a completion may itself write frames. */
  int runCompletions() {
    int count = 0;
    for (Put put; (put = finished.pollFirst()) != null; count++) {
      requireNonNull(put.completion).onCopied();
      spares.addLast(put);
    }
    return count;
  }
}
