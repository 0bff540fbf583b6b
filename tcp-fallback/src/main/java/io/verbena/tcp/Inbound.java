package io.verbena.tcp;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Reads one connection: frames into a buffer, and bulk data straight to its place. */
final class Inbound {
  /**
   * The buffer grows to this whenever a read fills it. Bytes of a put that land in it are copied
   * twice.
   */
  private static final int MAX_BUFFER = Wire.recordBytes(Wire.MAX_FRAME) + (64 << 10);

  /** While bulk data is likely, a read takes only so much more than a record, for that reason. */
  private static final int READ_AHEAD = 1 << 10;

  /** So many other records after a long frame, a further one is no longer likely. */
  private static final int RECORDS_AMONG_LONG = 8;

  private final int peer;
  private final Inbox inbox;
  private final Regions regions;
  private final UnreadPayload unread = new UnreadPayload();
  private ByteBuffer buffer = ByteBuffer.allocateDirect(Wire.FIRST_BUFFER);
  private long base = Wire.addressOf(buffer);
  private int start;
  private int end;
  private boolean wasFilled;
  private long putKey;
  private long putAddress;
  private int putLeft;
  private int longIsLikelyFor;

  Inbound(int peer, Inbox inbox, Regions regions) {
    this.peer = peer;
    this.inbox = inbox;
    this.regions = regions;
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
      case Wire.LONG -> length > 0 && length <= Wire.MAX_PAYLOAD ? Wire.LONG_HEADER + 1 : 0;
      case Wire.PUT -> Wire.PUT_HEADER;
      default -> 0;
    };
  }

  /** Reads at most once, handles up to so many records, and gives zero if nothing moved. */
  int receive(Stream stream, int budget) throws IOException {
    int work = 0;
    if (putLeft > 0) {
      requireRoomForPut();
      int bytes = requireOpen(stream.read(putAddress, putLeft));
      onLanded(bytes);
      return bytes;
    }
    if (!hasRecord()) {
      work = isAtPayload() ? readPayload(stream) : fill(stream, sparingly());
    }
    for (int left = budget; left > 0 && hasRecord(); left--) {
      handleRecord();
      work++;
    }
    return work;
  }

  /** Whether a long frame's header is all that is here. */
  private boolean isAtPayload() {
    return end - start == Wire.LONG_HEADER && Memory.getInt(base + start) == Wire.LONG;
  }

  /** Reads it to its place if the inbox knows one, and otherwise into the buffer. */
  private int readPayload(Stream stream) throws IOException {
    if (!(stream instanceof KernelStream own)) {
      return fill(stream, MAX_BUFFER);
    }
    unread.prepare(own.socket(), Memory.getInt(base + start + Wire.LENGTH));
    if (!inbox.takePayload(peer, base + start + Wire.FRAME_HEADER, unread)) {
      return fill(stream, MAX_BUFFER);
    }
    if (unread.leadIn() > 0) {
      return fill(stream, unread.leadIn());
    }
    int taken = requireOpen(unread.outcome());
    onPayloadGone(taken, 0);
    return taken;
  }

  /** The most to read between records. */
  private int sparingly() {
    return longIsLikelyFor > 0 ? neededBytes() - (end - start) + READ_AHEAD : MAX_BUFFER;
  }

  private void deliverPayload(long record, int length) {
    int buffered = Math.min(length, end - start - Wire.LONG_HEADER);
    inbox.onFrame(peer, record + Wire.FRAME_HEADER, Link.HEADER_ROOM + buffered);
    onPayloadGone(buffered, buffered);
  }

  /** A long frame's header stays in the buffer, with the length of what is left of it. */
  private void onPayloadGone(int bytes, int buffered) {
    int left = Memory.getInt(base + start + Wire.LENGTH) - bytes;
    longIsLikelyFor = RECORDS_AMONG_LONG;
    if (left > 0) {
      Memory.putInt(base + start + Wire.LENGTH, left);
      end -= buffered;
    } else {
      skip(Wire.LONG_HEADER + buffered);
    }
  }

  private void skip(int bytes) {
    start += bytes;
    if (start % Long.BYTES != 0) {
      moveTo(buffer, base);
    }
  }

  /** Reads behind the start of the next record, which moves to the front to stay in cache. */
  private int fill(Stream stream, int most) throws IOException {
    if (wasFilled && buffer.capacity() < MAX_BUFFER) {
      ByteBuffer larger = ByteBuffer.allocateDirect(Math.min(MAX_BUFFER, 4 * buffer.capacity()));
      moveTo(larger, Wire.addressOf(larger));
    } else if (start > 0) {
      moveTo(buffer, base);
    }
    int room = buffer.capacity() - end;
    int bytes = requireOpen(stream.read(base + end, Math.min(room, most)));
    end += bytes;
    wasFilled = bytes == room;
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

  private static int requireOpen(int bytes) throws EOFException {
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
    if (Memory.getInt(record) == Wire.LONG) {
      deliverPayload(record, length);
      return;
    }
    start += bytes;
    longIsLikelyFor = Math.max(longIsLikelyFor - 1, 0);
    if (Memory.getInt(record) == Wire.FRAME) {
      inbox.onFrame(peer, record + Wire.FRAME_HEADER, length);
    } else {
      beginPut(record, length);
    }
  }

  private void beginPut(long record, int length) throws ProtocolException {
    putKey = Memory.getLong(record + Wire.KEY);
    putAddress = Memory.getLong(record + Wire.ADDRESS);
    putLeft = length;
    requireRoomForPut();
    int buffered = Math.min(length, end - start);
    Memory.copy(base + start, putAddress, buffered);
    skip(buffered);
    onLanded(buffered);
  }

  /** Asked before every write, since a receive from a peer that is given up frees its memory. */
  private void requireRoomForPut() throws ProtocolException {
    if (!regions.contains(putKey, putAddress, putLeft)) {
      throw new ProtocolException("it wrote outside the memory that was exposed to it");
    }
  }

  private void onLanded(int bytes) {
    putAddress += bytes;
    putLeft -= bytes;
  }
}
