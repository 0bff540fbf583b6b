package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Span;
import io.verbena.core.pack.Packer;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One end of a message. Its data is a span of the program's, or plain memory of the library's. */
abstract class Transfer extends Operation {
  @Nullable Span span;

  /** How many of the span's bytes come before the data. */
  long start;

  /** Where the data lies if it is one run of native memory, and otherwise zero. */
  long address;

  long bytes;

  /** Under which the peer may reach {@link #address}. */
  long key;

  /** The next byte to go through a frame. */
  long position;

  /** How many bytes are neither delivered nor known to be taken. */
  long unsettled;

  /** Those that it takes part in, if any. */
  @Nullable Trials trials;

  /** Whether they have chosen frames for it, though one end could reach the other's memory. */
  boolean goesInFrames;

  Transfer(Engine engine) {
    super(engine);
  }

  final void over(Span data) {
    span = data;
    address = data.contiguousAddress();
    bytes = data.bytes();
  }

  /** Part of a span. A transfer that is reused keeps to this form, which sets {@link #start}. */
  final void over(Span data, long from, long length) {
    over(data);
    start = from;
    address += address == 0 ? 0 : from;
    bytes = length;
  }

  /** The other end, once it is known. */
  abstract Peer partner();

  final void over(long plainAddress, long plainBytes) {
    span = null;
    address = plainAddress;
    bytes = plainBytes;
  }

  /** The program's segment that holds {@link #address}, if there is one. */
  final @Nullable MemorySegment segment() {
    return span == null ? null : span.nativeSegment();
  }

  /** Whether the kernel can reach the data: by its address, or else in its {@link #array}. */
  final boolean isOneRun() {
    return address != 0 || (span != null && Packer.isPlainArray(span));
  }

  /** Null if the data has an address. */
  final @Nullable Object array() {
    return address != 0 ? null : requireNonNull(span).storage();
  }

  /** Where the byte at {@link #position} lies: in the {@link #array}, or else in memory. */
  final long offsetOfNext() {
    return position + (address != 0 ? address : requireNonNull(span).shapeOrigin() + start);
  }

  final void joinTrials(Peer peer, long length) {
    Trials chooser = peer.trials;
    if (chooser != null && length > peer.exposedEagerLimit) {
      trials = chooser;
      goesInFrames = chooser.onStart(length, System.nanoTime());
    }
  }

  final Fault faultOfLost(int peer) {
    Standing standing = standing();
    return standing != null ? standing.faultOf(peer) : engine.losses.faultOf(peer);
  }

  final void settle(long length) {
    if ((unsettled -= length) == 0) {
      complete();
    }
  }

  @Override
  void prepare() {
    guard(span);
  }

  @Override
  final boolean uses(MemorySegment.Scope scope) {
    return span != null && scope.equals(span.closeableScope());
  }

  @Override
  void cleanUp() {
    if (key != Transport.NO_KEY) {
      partner().conceal(key);
      key = Transport.NO_KEY;
    }
    if (trials != null) {
      trials.onEnd();
      trials = null;
      goesInFrames = false;
    }
  }

  @Override
  final void forget() {
    span = null;
  }
}
