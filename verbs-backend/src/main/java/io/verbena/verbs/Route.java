package io.verbena.verbs;

/** What a device must know of a port to send to it. See {@link Port}. */
record Route(Gid gid, int lid, boolean isGlobal, int mtu, int messageBytes, int reads) {
  /** This route, within what the port at the other end can do. */
  Route from(Route origin) {
    return new Route(
        gid,
        lid,
        isGlobal || origin.isGlobal,
        Math.min(mtu, origin.mtu),
        Math.min(messageBytes, origin.messageBytes),
        Math.min(reads, origin.reads));
  }
}
