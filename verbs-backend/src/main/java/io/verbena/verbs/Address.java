package io.verbena.verbs;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * What a rank publishes.
 *
 * @param datagramNumber the queue pair that takes calls
 * @param landmark a word that peers may always read, to see that the connection works
 */
record Address(Route route, int datagramNumber, int datagramKey, long landmark, int landmarkKey) {
  static final String KEY = "verbs";
  private static final int BYTES = 10 * Integer.BYTES + 3 * Long.BYTES;

  String encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    Gid gid = route.gid();
    bytes.putInt(gid.index()).putInt(gid.type()).putLong(gid.high()).putLong(gid.low());
    bytes.putInt(route.lid()).putInt(route.isGlobal() ? 1 : 0).putInt(route.mtu());
    bytes.putInt(route.messageBytes()).putInt(route.reads());
    bytes.putInt(datagramNumber).putInt(datagramKey).putLong(landmark).putInt(landmarkKey);
    return HexFormat.of().formatHex(bytes.array());
  }

  static Address decode(String text) {
    ByteBuffer in = ByteBuffer.wrap(HexFormat.of().parseHex(text));
    Gid gid = new Gid(in.getInt(), in.getInt(), in.getLong(), in.getLong());
    Route route =
        new Route(gid, in.getInt(), in.getInt() != 0, in.getInt(), in.getInt(), in.getInt());
    return new Address(route, in.getInt(), in.getInt(), in.getLong(), in.getInt());
  }
}
