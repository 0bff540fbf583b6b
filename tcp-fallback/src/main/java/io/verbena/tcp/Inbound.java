package io.verbena.tcp;

import io.verbena.spi.Inbox;
import io.verbena.spi.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Reads one connection: frames into a buffer, and the bytes of puts straight to their place. */
final class Inbound {
  /**
   * The buffer grows to this whenever a read fills it. Bytes of a put that land in it are copied
   * twice.
   */
  private static final int MAX_BUFFER = Wire.recordBytes(Wire.MAX_FRAME) + (64 << 10);

  private final int peer;
  private final Inbox inbox;
  private final Regions regions;
  private final Views views;
  private ByteBuffer buffer = ByteBuffer.allocateDirect(Wire.FIRST_BUFFER);
  private long base = Wire.addressOf(buffer);
  private int start;
  private int end;
  private long putAddress;
  private int putLeft;

  Inbound(int peer, Inbox inbox, Regions regions, Views views) {
    this.peer = peer;
    this.inbox = inbox;
    this.regions = regions;
    this.views = views;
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
      default -> 0;
    };
  }

  /** Reads at most once, handles up to so many records, and gives zero if nothing moved. */
  int receive(SocketChannel channel, int budget) throws IOException {
    int work = 0;
    if (putLeft > 0) {
      int bytes = read(channel, views.of(putAddress, putLeft));
      putAddress += bytes;
      putLeft -= bytes;
      return bytes;
    }
    if (!hasRecord()) {
      work = fill(channel);
    }
    for (int left = budget; left > 0 && hasRecord(); left--) {
      handleRecord();
      work++;
    }
    return work;
  }

  /** Reads behind the start of the next record, which moves to the front to stay in cache. */
  private int fill(SocketChannel channel) throws IOException {
    if (end == buffer.capacity() && end < MAX_BUFFER) {
      ByteBuffer larger = ByteBuffer.allocateDirect(Math.min(MAX_BUFFER, 4 * end));
      moveTo(larger, Wire.addressOf(larger));
    } else if (start > 0) {
      moveTo(buffer, base);
    }
    int bytes = read(channel, buffer.clear().position(end));
    end += bytes;
    return bytes;
  }

  private void moveTo(ByteBuffer target, long targetBase) {
    Memory.copy(base + start, targetBase, end - start);
    buffer = target;
    base = targetBase;
    end -= start;
    start = 0;
  }

  private static int read(SocketChannel channel, ByteBuffer into) throws IOException {
    int bytes = channel.read(into);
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
    if (Memory.getInt(record) == Wire.FRAME) {
      inbox.onFrame(peer, record + Wire.FRAME_HEADER, length);
    } else {
      beginPut(Memory.getLong(record + Wire.KEY), Memory.getLong(record + Wire.ADDRESS), length);
    }
  }

  private void beginPut(long key, long address, int length) throws ProtocolException {
    if (length < 0 || !regions.contains(key, address, length)) {
      throw new ProtocolException("it wrote outside the memory that was exposed to it");
    }
    int buffered = Math.min(length, end - start);
    Memory.copy(base + start, address, buffered);
    start += buffered;
    putAddress = address + buffered;
    putLeft = length - buffered;
    if (start % Long.BYTES != 0) {
      moveTo(buffer, base);
    }
  }
}
