package io.verbena;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;

/** Translates one memory layout to a type map. */
final class LayoutTypes {
  /** Layouts may share members, and walking each use of them could take exponential time. */
  private final IdentityHashMap<MemoryLayout, TypeMap> translated = new IdentityHashMap<>();

  private LayoutTypes() {}

  static TypeMap of(MemoryLayout layout) {
    TypeMap map = new LayoutTypes().data(layout, 1);
    // Markers would hide the other members of any struct that this type later joins.
    boolean natural = map.lowerBound() == 0 && map.extent() == layout.byteSize();
    return natural ? map : map.resized(0, layout.byteSize());
  }

  static Datatype primitive(ValueLayout layout) {
    if (layout.byteSize() > 1 && !layout.order().equals(ByteOrder.nativeOrder())) {
      throw new MpiException(
          ErrorKind.TYPE,
          "the layout %s is %s, but this machine is %s: use withOrder(ByteOrder.nativeOrder())"
              .formatted(layout, layout.order(), ByteOrder.nativeOrder()));
    }
    return switch (layout.carrier().getName()) {
      case "byte" -> Datatype.BYTE;
      case "boolean" -> Datatype.BOOLEAN;
      case "char" -> Datatype.CHAR;
      case "short" -> Datatype.SHORT;
      case "int" -> Datatype.INT;
      case "long" -> Datatype.LONG;
      case "float" -> Datatype.FLOAT;
      case "double" -> Datatype.DOUBLE;
      default ->
          throw new MpiException(
              ErrorKind.TYPE,
              "the layout "
                  + layout
                  + " is an address, which means nothing to another rank: make it padding");
    };
  }

  private TypeMap data(MemoryLayout layout, int depth) {
    Datatype.checkDepth(depth);
    TypeMap map = translated.get(layout);
    if (map == null) {
      map =
          switch (layout) {
            case ValueLayout value -> primitive(value).map();
            case PaddingLayout _ -> TypeMap.EMPTY;
            case SequenceLayout sequence ->
                data(sequence.elementLayout(), depth + 1)
                    .repeat(sequence.elementCount(), sequence.elementLayout().byteSize());
            case StructLayout struct -> members(struct, depth);
            case UnionLayout union ->
                throw new MpiException(
                    ErrorKind.TYPE,
                    "a union of %d members has no one type: describe the member in use"
                        .formatted(union.memberLayouts().size()));
          };
      translated.put(layout, map);
    }
    return map;
  }

  private TypeMap members(StructLayout struct, int depth) {
    TypeMap.Joiner joiner = new TypeMap.Joiner(struct.memberLayouts().size());
    long offset = 0;
    for (MemoryLayout member : struct.memberLayouts()) {
      joiner.add(offset, 1, data(member, depth + 1));
      offset += member.byteSize();
    }
    return joiner.join();
  }
}
