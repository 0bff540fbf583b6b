package io.verbena.core;

import static java.util.Objects.requireNonNull;

/**
 * Moves a long run as an ordinary message, whose other end the target's engine takes. So it goes by
 * the best way that the two buffers allow.
 */
final class MessagePath implements AccessPath {
  @Override
  public boolean step(Access access, Target target, Region region) {
    Windows windows = access.engine.windows;
    boolean puts = access.kind == Access.Kind.PUT;
    long header =
        Frames.header(puts ? WindowFrames.PUT_MESSAGE : WindowFrames.GET_MESSAGE, target.windowId);
    target.peer().tell(6, header, region.start() + access.offset, access.bytes, 0, 0, 0);
    Transfer transfer =
        puts
            ? windows.sendTo(target.peer().rank, Contexts.PUTS)
            : windows.receiveFrom(target.peer().rank, Contexts.GETS);
    if (access.stage != null) {
      transfer.over(access.stage.address(), access.bytes);
    } else {
      transfer.over(requireNonNull(puts ? access.data : access.result), 0, access.bytes);
    }
    transfer.owner = access;
    access.holdsData = true;
    access.issued = access.bytes;
    access.addPart();
    transfer.launchPrepared();
    return true;
  }
}
