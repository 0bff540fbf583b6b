package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Span;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Link;
import io.verbena.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Puts and gets by the link's own means, without the target's engine. Memory that the link cannot
 * use goes through a pipeline of chunks of the heap, which is registered once.
 */
final class LinkPath implements AccessPath {
  /** Up to this, a copy is cheaper than registering memory that is not the library's. */
  private static final long COPY_LIMIT = 8 << 10;

  /** Shorter blocks are better sent in frames, many at a time. */
  private static final long SHORTEST_BLOCK = 1 << 10;

  private static final long CHUNK_BYTES = 64 << 10;

  /** One get or put of an access. */
  private final class Chunk implements Link.Completion {
    @Nullable Access access;
    BufferPool.@Nullable Buffer buffer;
    long key;
    long position;
    long bytes;

    @Override
    public void onCopied() {
      Access whole = requireNonNull(access);
      if (buffer != null && whole.kind == Access.Kind.GET) {
        whole.write(position, buffer.address(), bytes);
      }
      whole.received += bytes;
      release(requireNonNull(whole.target).peer());
      whole.endPart();
    }

    void release(Peer peer) {
      if (buffer != null) {
        peer.conceal(key);
        engine.pool.release(buffer);
        buffer = null;
      }
      access = null;
      chunks.give(this);
    }
  }

  private final Engine engine;
  private final AccessPath fallback;
  private final Piece piece = new Piece();
  private final Spares<Chunk> chunks = new Spares<>();

  /**
   * @param fallback takes over when no chunk can be registered
   */
  LinkPath(Engine engine, AccessPath fallback) {
    this.engine = engine;
    this.fallback = fallback;
  }

  /** Tells whether this path suits the access, and if so exposes its buffer where that pays. */
  boolean adopt(Access access, Peer peer, Region region) {
    if (region.key() == Transport.NO_KEY
        || !peer.link.canConfirm()
        || access.bytes < peer.link.smallestCopy()) {
      return false;
    }
    piece.find(access.shape, 0, access.bytes);
    if (access.shape != null && piece.blockBytes < SHORTEST_BLOCK) {
      return false;
    }
    Span own = requireNonNull(access.data != null ? access.data : access.result);
    if (access.stage == null
        && own.contiguousAddress() != 0
        && (access.bytes > COPY_LIMIT || engine.lifetimes.isOwn(own))) {
      long key =
          peer.expose(own.contiguousAddress(), access.bytes, own.nativeSegment(), use(access));
      access.holdsData = isUsable(access, peer, region, key);
      if (access.holdsData) {
        access.localKey = key;
      } else {
        peer.conceal(key);
      }
    }
    return true;
  }

  private static Transport.Use use(Access access) {
    return access.kind == Access.Kind.PUT ? Transport.Use.SOURCE : Transport.Use.SINK;
  }

  private static boolean isUsable(Access access, Peer peer, Region region, long localKey) {
    return access.kind == Access.Kind.PUT
        ? peer.link.canPut(region.key(), localKey)
        : peer.link.canGet(region.key(), localKey);
  }

  @Override
  public boolean step(Access access, Target target, Region region) {
    if (access.issued - access.received > AHEAD) {
      return false;
    }
    long left = access.bytes - access.issued;
    piece.find(access.shape, access.issued, access.holdsData ? left : Math.min(left, CHUNK_BYTES));
    Chunk chunk = chunks.take();
    chunk = chunk != null ? chunk : new Chunk();
    chunk.access = access;
    chunk.position = access.issued;
    chunk.bytes = piece.blockBytes;
    Peer peer = target.peer();
    long local = access.holdsData ? inPlace(access, chunk) : borrow(access, chunk, peer);
    if (!isUsable(access, peer, region, chunk.key)) {
      chunk.release(peer);
      return fallBack(access);
    }
    long remote = region.address() + access.offset + piece.offset;
    access.issued += chunk.bytes;
    access.addPart();
    if (access.kind == Access.Kind.GET) {
      peer.link.get(region.key(), remote, chunk.key, local, chunk.bytes, chunk);
    } else {
      if (!access.holdsData) {
        access.read(chunk.position, local, chunk.bytes);
      }
      target.hasUnconfirmedPuts = true;
      peer.link.put(region.key(), remote, chunk.key, local, chunk.bytes, chunk);
    }
    peer.link.defer();
    return true;
  }

  /** Answers fill the result in order, so the chunks under way must be back first. */
  private boolean fallBack(Access access) {
    if (access.received == access.issued) {
      access.path = fallback;
    }
    return access.received == access.issued;
  }

  private static long inPlace(Access access, Chunk chunk) {
    chunk.key = access.localKey;
    Span own = requireNonNull(access.data != null ? access.data : access.result);
    return own.contiguousAddress() + chunk.position;
  }

  private long borrow(Access access, Chunk chunk, Peer peer) {
    BufferPool.Buffer buffer = engine.borrow(chunk.bytes, access);
    chunk.buffer = buffer;
    chunk.key = peer.expose(buffer.address(), chunk.bytes, null, use(access));
    return buffer.address();
  }
}
