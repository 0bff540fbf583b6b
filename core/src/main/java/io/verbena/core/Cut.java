package io.verbena.core;

import io.verbena.Blocks;

/** Where the parts of an area begin among its packed bytes. It is reused. */
final class Cut {
  private enum Form {
    EQUAL,
    LISTED,
    VECTOR
  }

  private Form form = Form.EQUAL;
  private int parts;
  private long bytes;
  private long grain;
  private long[] starts = {};

  void equal(int count, long partBytes) {
    form = Form.EQUAL;
    parts = count;
    grain = partBytes;
    bytes = count * partBytes;
  }

  void listed(Blocks blocks) {
    form = Form.LISTED;
    parts = blocks.size();
    if (starts.length <= parts) {
      starts = new long[parts + 1];
    }
    for (int part = 0; part < parts; part++) {
      starts[part + 1] = starts[part] + blocks.count(part) * blocks.span(part).datatype().size();
    }
    bytes = starts[parts];
  }

  /** Nearly equal parts, which begin at multiples of the grain. */
  void vector(int count, long totalBytes, long unit) {
    form = Form.VECTOR;
    parts = count;
    bytes = totalBytes;
    grain = unit;
  }

  int parts() {
    return parts;
  }

  long bytes() {
    return bytes;
  }

  long lengthOf(int part) {
    return start(part + 1) - start(part);
  }

  /** Past the last part, the parts repeat. */
  long start(int part) {
    if (part == 0 || part == parts) {
      return part == 0 ? 0 : bytes;
    }
    if (form == Form.EQUAL) {
      return part * grain;
    }
    if (part > parts) {
      return (part / parts) * bytes + start(part % parts);
    }
    return form == Form.LISTED ? starts[part] : bytes / grain * part / parts * grain;
  }
}
