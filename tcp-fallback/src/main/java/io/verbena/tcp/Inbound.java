package io.verbena.tcp;

import io.verbena.spi.Inbox;
import io.verbena.spi.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Reads one connection: frames into a buffer, and the bytes of puts straight to their place. */
final class Inbound {
  /**
   * The buffer grows to this whenever a read fills it. Bytes of a put that land in it are copied
   * twice.
   */
  private static final int MAX_BUFFER = Wire.recordBytes(Wire.MAX_FRAME) + (64 << 10);

  /** While a get is due, a read takes only so much more than a record, for the same reason. */
  private static final int READ_AHEAD = 1 << 10;

  final Gets gets = new Gets();

  private final int peer;
  private final Inbox inbox;
  private final Regions regions;
  private final Outbound outbound;
  private ByteBuffer buffer = ByteBuffer.allocateDirect(Wire.FIRST_BUFFER);
  private long base = Wire.addressOf(buffer);
  private int start;
  private int end;
  private long putKey;
  private long putAddress;
  private int putLeft;

  Inbound(int peer, Inbox inbox, Regions regions, Outbound outbound) {
    this.peer = peer;
    this.inbox = inbox;
    this.regions = regions;
    this.outbound = outbound;
  }

  /** Whether a record can be handled without reading. */
  boolean hasRecord() {
    return end - start >= neededBytes();
  }

  private int neededBytes() {
    if (end - start < Wire.FRAME_HEADER) {
      return Wire.FRAME_HEADER;
    }
    int length = Memory.getInt(base + start + Wire.LENGTH);
    return switch (Memory.getInt(base + start)) {
      case Wire.FRAME -> length >= 0 && length <= Wire.MAX_FRAME ? Wire.recordBytes(length) : 0;
      case Wire.PUT -> Wire.PUT_HEADER;
      case Wire.GET -> Wire.GET_RECORD;
      default -> 0;
    };
  }

  /** Reads at most once, handles up to so many records, and gives zero if nothing moved. */
  int receive(Stream stream, int budget) throws IOException {
    int work = 0;
    if (putLeft > 0) {
      requireRoomForPut();
      int bytes = read(stream, putAddress, putLeft);
      onLanded(bytes);
      return bytes;
    }
    if (!hasRecord()) {
      work = fill(stream);
    }
    for (int left = budget; left > 0 && hasRecord(); left--) {
      handleRecord();
      work++;
    }
    return work;
  }

  /** Reads behind the start of the next record, which moves to the front to stay in cache. */
  private int fill(Stream stream) throws IOException {
    if (end == buffer.capacity() && end < MAX_BUFFER) {
      ByteBuffer larger = ByteBuffer.allocateDirect(Math.min(MAX_BUFFER, 4 * end));
      moveTo(larger, Wire.addressOf(larger));
    } else if (start > 0) {
      moveTo(buffer, base);
    }
    int room = buffer.capacity() - end;
    int wanted = gets.isAnyDue() ? Math.min(room, neededBytes() - end + READ_AHEAD) : room;
    int bytes = read(stream, base + end, wanted);
    end += bytes;
    return bytes;
  }

  private void moveTo(ByteBuffer target, long targetBase) {
    if (end > start) {
      Memory.copy(base + start, targetBase, end - start);
    }
    buffer = target;
    base = targetBase;
    end -= start;
    start = 0;
  }

  private static int read(Stream stream, long address, int most) throws IOException {
    int bytes = stream.read(address, most);
    if (bytes < 0) {
      throw new EOFException("it closed the connection");
    }
    return bytes;
  }

  private void handleRecord() throws ProtocolException {
    long record = base + start;
    int bytes = neededBytes();
    int length = Memory.getInt(record + Wire.LENGTH);
    if (bytes == 0) {
      throw new ProtocolException("it sent a malformed record");
    }
    start += bytes;
    switch (Memory.getInt(record)) {
      case Wire.FRAME -> inbox.onFrame(peer, record + Wire.FRAME_HEADER, length);
      case Wire.PUT -> beginPut(record, length);
      default -> answerGet(record);
    }
  }

  private void answerGet(long record) throws ProtocolException {
    long key = Memory.getLong(record + Wire.KEY);
    long address = Memory.getLong(record + Wire.ADDRESS);
    long length = Memory.getLong(record + Wire.GET_LENGTH);
    if (length == 0 || !Regions.isSource(key) || !regions.contains(key, address, length)) {
      throw new ProtocolException("it read outside the memory that was exposed to it");
    }
    long sinkKey = Memory.getLong(record + Wire.SINK_KEY);
    outbound.put(sinkKey, Memory.getLong(record + Wire.SINK_ADDRESS), address, length, null);
  }

  private void beginPut(long record, int length) throws ProtocolException {
    putKey = Memory.getLong(record + Wire.KEY);
    putAddress = Memory.getLong(record + Wire.ADDRESS);
    putLeft = length;
    requireRoomForPut();
    int buffered = Math.min(length, end - start);
    Memory.copy(base + start, putAddress, buffered);
    start += buffered;
    if (start % Long.BYTES != 0) {
      moveTo(buffer, base);
    }
    onLanded(buffered);
  }

  /** Asked before every write, since a receive from a peer that is given up frees its memory. */
  private void requireRoomForPut() throws ProtocolException {
    if (Regions.isSource(putKey) || !regions.contains(putKey, putAddress, putLeft)) {
      throw new ProtocolException("it wrote outside the memory that was exposed to it");
    }
  }

  private void onLanded(int bytes) {
    putAddress += bytes;
    putLeft -= bytes;
    gets.onLanded(putKey, bytes);
  }
}
